// Type information in the layout of the Itanium C++ ABI (2.9.5), and the conversions that read it.
// The program is one module, so each type has one such object.
#include "type_info.hpp"

#include <cstddef>

std::type_info::~type_info() = default;

// These only fill the vtable.
bool std::type_info::__is_pointer_p() const {
    return false;
}

bool std::type_info::__is_function_p() const {
    return false;
}

bool std::type_info::__do_catch(const type_info*, void**, unsigned) const {
    return false;
}

bool std::type_info::__do_upcast(const __cxxabiv1::__class_type_info*, void**) const {
    return false;
}

namespace __cxxabiv1 {

// With the vtable of the first, Clang emits the objects for int, char* and the like.
#define KIND(name, base, members) \
    struct name : base {          \
        ~name() override;         \
        members                   \
    };                            \
    name::~name() = default;

struct Base {
    const std::type_info* type;
    unsigned long is_virtual : 1, is_public : 1, : 6;
    /// For a virtual base, where in the vtable its offset is.
    long offset : 56;
};

KIND(__fundamental_type_info, std::type_info, )
KIND(__array_type_info, std::type_info, )
KIND(__function_type_info, std::type_info, )
KIND(__enum_type_info, std::type_info, )
KIND(__class_type_info, std::type_info, )
KIND(__si_class_type_info, __class_type_info, const std::type_info* base;)
KIND(__vmi_class_type_info, __class_type_info, unsigned flags; unsigned count; Base bases[1];)
KIND(__pbase_type_info, std::type_info, unsigned flags; const std::type_info* pointee;)
KIND(__pointer_type_info, __pbase_type_info, )
KIND(__pointer_to_member_type_info, __pbase_type_info, const std::type_info* owner;)

}  // namespace __cxxabiv1

namespace {

using namespace __cxxabiv1;
using std::type_info;

template <typename Kind>
const Kind* as(const type_info& type) {
    return &typeid(type) == &typeid(Kind) ? static_cast<const Kind*>(&type) : nullptr;
}

char* vtable_of(const void* object) {
    return *static_cast<char* const*>(object);
}

/// Calls `visit(type, address, is_public)` for an object, and for each base along each path. If
/// there is no object, the addresses only tell bases apart.
template <typename Visit>
void walk(const type_info& type, char* address, bool exists, bool is_public, const Visit& visit) {
    visit(type, address, is_public);
    if (const auto* single = as<__si_class_type_info>(type)) {
        walk(*single->base, address, exists, is_public, visit);
    } else if (const auto* multiple = as<__vmi_class_type_info>(type)) {
        const Base* bases = multiple->bases;
        for (unsigned index = 0; index < multiple->count; ++index) {
            const Base& base = bases[index];
            char* part = !base.is_virtual ? address + base.offset
                         : exists
                             ? address + *reinterpret_cast<long*>(vtable_of(address) + base.offset)
                             : reinterpret_cast<char*>(const_cast<type_info*>(base.type));
            walk(*base.type, part, exists, is_public && base.is_public, visit);
        }
    }
}

/// Gathers the subobjects that a conversion could give.
class Candidates {
public:
    void add(char* address, bool is_public) {
        is_ambiguous_ |= address_ != nullptr && address_ != address;
        is_public_ |= is_public;
        address_ = address;
    }
    /// Null unless there is just one, and some public path to it.
    char* only() const { return is_public_ && !is_ambiguous_ ? address_ : nullptr; }

private:
    char* address_ = nullptr;
    bool is_public_ = false;
    bool is_ambiguous_ = false;
};

char* find_base(const type_info& type, char* object, bool exists, const type_info& wanted) {
    Candidates found;
    walk(type, object, exists, true, [&](const type_info& part, char* address, bool is_public) {
        if (&part == &wanted) {
            found.add(address, is_public);
        }
    });
    return found.only();
}

bool convert_to_base(const type_info& type, void*& object, const type_info& wanted) {
    static const char no_object = 0;
    const bool exists = object != nullptr;
    char* base = find_base(
        type, exists ? static_cast<char*>(object) : const_cast<char*>(&no_object), exists, wanted);
    object = exists ? base : nullptr;
    return base != nullptr;
}

bool has_public_base(const type_info& type, char* object, const type_info& base_type,
                     const void* base) {
    bool found = false;
    walk(type, object, true, true, [&](const type_info& part, char* address, bool is_public) {
        found |= &part == &base_type && address == base && is_public;
    });
    return found;
}

enum : unsigned { const_flag = 1, qualifier_flags = 7, noexcept_flag = 0x40 };

/// `is_outermost` allows what only the first level of a pointer may do. `may_qualify` says that all
/// outer levels of the handler's type are const.
bool converts(const type_info& target, const type_info& source, void*& pointer, bool is_outermost,
              bool may_qualify) {
    if (&target == &source) {
        return true;
    }
    const auto* member = as<__pointer_to_member_type_info>(target);
    if (&typeid(target) != &typeid(source) ||
        (member != nullptr ? member->owner != as<__pointer_to_member_type_info>(source)->owner
                           : as<__pointer_type_info>(target) == nullptr)) {
        return false;
    }
    const auto& to = static_cast<const __pbase_type_info&>(target);
    const auto& from = static_cast<const __pbase_type_info&>(source);
    const unsigned added = to.flags & ~from.flags;
    const unsigned dropped = from.flags & ~to.flags;
    if ((dropped & qualifier_flags) != 0 || ((added & qualifier_flags) != 0 && !may_qualify) ||
        ((is_outermost ? added : added | dropped) & noexcept_flag) != 0) {
        return false;
    }
    if (converts(*to.pointee, *from.pointee, pointer, false,
                 may_qualify && (to.flags & const_flag) != 0)) {
        return true;
    }
    if (!is_outermost || member != nullptr) {
        return false;
    }
    return to.pointee == &typeid(void) ? as<__function_type_info>(*from.pointee) == nullptr
                                       : convert_to_base(*from.pointee, pointer, *to.pointee);
}

}  // namespace

bool plait::cxx::catches(const type_info& handler, const type_info& thrown,
                         void*& object) noexcept {
    const bool is_null = &thrown == &typeid(std::nullptr_t);
    if (as<__pointer_type_info>(handler) != nullptr) {
        object =
            as<__pointer_type_info>(thrown) != nullptr ? *static_cast<void**>(object) : nullptr;
        return is_null || converts(handler, thrown, object, true, true);
    }
    if (const auto* member = as<__pointer_to_member_type_info>(handler)) {
        static const long null_function[2] = {};
        static const long null_data = -1;
        if (is_null) {
            const bool is_function = as<__function_type_info>(*member->pointee) != nullptr;
            object = const_cast<long*>(is_function ? null_function : &null_data);
        }
        return is_null || converts(handler, thrown, object, true, true);
    }
    return &handler == &thrown || convert_to_base(thrown, object, handler);
}

// A cast down to the one target that the source is a base of, or else across the whole object.
extern "C" void* __dynamic_cast(const void* source, const type_info* source_type,
                                const type_info* target_type, std::ptrdiff_t) noexcept {
    const char* vtable = vtable_of(source);
    char* whole =
        static_cast<char*>(const_cast<void*>(source)) + reinterpret_cast<const long*>(vtable)[-2];
    const type_info& whole_type = *reinterpret_cast<const type_info* const*>(vtable)[-1];
    Candidates derived;
    walk(whole_type, whole, true, true, [&](const type_info& part, char* address, bool) {
        if (&part == target_type && has_public_base(part, address, *source_type, source)) {
            derived.add(address, true);
        }
    });
    if (derived.only() != nullptr) {
        return derived.only();
    }
    return has_public_base(whole_type, whole, *source_type, source)
               ? find_base(whole_type, whole, true, *target_type)
               : nullptr;
}
