#include "drivers/findings/memory_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstring>
#include <set>
#include <utility>

#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

using runtime::Address;
using runtime::EventRecord;
using runtime::ObjectKind;
using runtime::ObjectRecord;

template <class Float>
std::string floating(runtime::Bits bits) {
    Float number{};
    std::memcpy(&number, &bits, sizeof number);
    return fmt::format("{}", number);
}

/// The variable that is named after the type, or else the one in most use; empty if there is none.
std::string usual_variable(const Instance& instance) {
    const auto best = std::ranges::max_element(instance.variables, {}, [&](const auto& entry) {
        const auto& [name, uses] = entry;
        return std::pair(boost::icontains(instance.shape->name, name) ? name.size() : 0, uses);
    });
    return best != instance.variables.end() ? best->first : "";
}

ShapePath path_in_instance(const Instance& instance, std::uint64_t offset,
                           const WantedPart& wanted) {
    if (instance.is_array) {
        ShapePath path = path_in(instance.shape, offset % instance.shape->size, wanted);
        path.text.insert(0, fmt::format("{}[{}]", instance.name, offset / instance.shape->size));
        return path;
    }
    ShapePath path = path_in(instance.shape, offset, wanted);
    if (instance.is_overlay) {
        path.text.insert(0, instance.name.substr(1));
    } else if (path.text.starts_with('.')) {
        path.text.replace(0, 1, instance.name + "->");
    } else if (path.text.empty()) {
        path.text = "*" + instance.name;
    } else {
        path.text = fmt::format("byte {} of *{}", offset, instance.name);
    }
    return path;
}

}  // namespace

std::string_view kind_of_block(const ObjectRecord& object) {
    return object.is_mapping ? "mapping" : "heap block";
}

MemoryNames::MemoryNames(const TraceNames& names, const Wrappers& wrappers)
    : names_(names), wrappers_(wrappers), instances_(instances_of(names, wrappers)) {
    number_variables();
    find_holders();
    name_instances();
    name_overlays();
}

void MemoryNames::number_variables() {
    // Of the variables, only those that a report can mention.
    std::set<const ObjectRecord*> met;
    for (const EventRecord& event : names_.trace().events) {
        const ObjectRecord* object =
            has_address(event.operation.kind) ? names_.object_at(event.address) : nullptr;
        if (object == nullptr) {
            continue;
        }
        const bool is_shared = object->kind == ObjectKind::global ||
                               object->kind == ObjectKind::heap || object->owner != event.thread;
        met.insert(is_shared ? object : nullptr);
        if (is_shared && event.wrote && moves_pointer(names_, event)) {
            met.insert(names_.object_at(static_cast<Address>(event.written)));
        }
    }
    std::map<std::string, std::set<Address>> namesakes;
    for (const ObjectRecord& object : names_.trace().objects) {
        if (object.kind == ObjectKind::heap) {
            namesakes[block(object)].insert(object.address);
        } else if (object.kind != ObjectKind::constant && met.contains(&object) &&
                   names_.sites().is_users(object.made.front())) {
            namesakes[variable(object)].insert(object.address);
        }
    }
    for (const auto& [name, addresses] : namesakes) {
        for (std::size_t number = 0; const Address address : addresses) {
            if (addresses.size() > 1) {
                numbers_[address] = ++number;
            }
        }
    }
}

void MemoryNames::find_holders() {
    constexpr Address word = sizeof(Address);
    for (const EventRecord& event : names_.trace().events) {
        if (event.wrote && !event.operation.hidden) {
            written_words_.insert(event.address / word);
            written_words_.insert((event.address + event.operation.size - 1) / word);
        }
    }
    for (const EventRecord& event : names_.trace().events) {
        const ObjectRecord* object =
            moves_pointer(names_, event) ? names_.object_at(event.address) : nullptr;
        if (object != nullptr && is_fixed(event.address) &&
            (object->kind == ObjectKind::global || object->kind == ObjectKind::heap)) {
            holders_.try_emplace(static_cast<Address>(event.read), event.address);
        }
    }
}

/// The only one of a type is called what the source calls it. Others are told apart by a pointer
/// that always leads to them, or else by a number.
void MemoryNames::name_instances() {
    std::map<std::pair<std::string, std::uint64_t>, std::vector<Instance*>> by_type;
    for (auto& [address, instances] : instances_) {
        for (Instance& instance : instances) {
            by_type[{instance.shape->name, instance.shape->size}].push_back(&instance);
        }
    }
    std::set<std::string> taken;
    for (const auto& [type, instances] : by_type) {
        Instance& only = *instances.front();
        if (const std::string name = usual_variable(only);
            instances.size() == 1 && only.shape->is_record && !only.is_array && !name.empty() &&
            taken.insert(name).second) {
            only.name = name;
        }
    }
    name_after_holders();

    std::map<std::string, std::vector<Instance*>> namesakes;
    for (const auto& [type, instances] : by_type) {
        for (Instance* instance : instances) {
            const std::string variable = usual_variable(*instance);
            const bool by_variable =
                type.first.empty() || (instance->is_array && !variable.empty());
            if (instances.size() > 1 && !by_variable) {
                taken.insert(type.first);
            }
            if (instance->name.empty()) {
                namesakes[by_variable ? variable : type.first].push_back(instance);
            }
        }
    }
    namesakes.erase("");
    for (auto& [name, instances] : namesakes) {
        std::ranges::sort(instances, {}, &Instance::address);
        for (std::size_t number = 0; Instance * instance : instances) {
            instance->name = instances.size() == 1 && !taken.contains(name)
                                 ? name
                                 : fmt::format("{}#{}", name, ++number);
        }
    }
    name_after_holders();
}

void MemoryNames::name_after_holders() {
    // Each round makes names one pointer longer.
    constexpr int rounds = 2;
    for (int round = 0; round < rounds; ++round) {
        std::vector<std::pair<Instance*, std::string>> found;
        for (auto& [address, instances] : instances_) {
            for (Instance& instance : instances) {
                const auto holder = holders_.find(instance.address);
                if (!instance.name.empty() || holder == holders_.end()) {
                    continue;
                }
                const Name name = find(holder->second, {.size = sizeof(Address)});
                const bool is_link = name.instance != nullptr &&
                                     is_same_type(*name.instance->shape, *instance.shape);
                if (name.is_exact && !is_link && !name.text.starts_with('*')) {
                    found.emplace_back(&instance, name.text);
                }
            }
        }
        for (auto& [instance, name] : found) {
            instance->name = std::move(name);
        }
    }
}

void MemoryNames::name_overlays() {
    const WantedPart largest{.is_largest = true};
    for (auto& [address, instances] : instances_) {
        const ObjectRecord& object = *names_.object_at(address);
        for (Instance& inner : instances) {
            const Instance& outer = instances.front();
            ShapePath host;
            if (object.kind != ObjectKind::heap) {
                host = path_in(names_.sites()[object.made.front()].shape.get(),
                               inner.address - address, largest);
                host.text.insert(0, variable(object));
            } else if (inner.address > outer.address && !outer.name.empty()) {
                host = path_in_instance(outer, inner.address - outer.address, largest);
            }
            if (host.is_exact && host.is_record) {
                inner.name = "&" + host.text;
                inner.is_overlay = true;
            }
        }
    }
}

std::string MemoryNames::block(const ObjectRecord& object) const {
    const auto number = numbers_.find(object.address);
    const Location made = names_.sites().location(wrappers_.receiver_of(object));
    return fmt::format("{}{}{}", kind_of_block(object),
                       number != numbers_.end() ? fmt::format(" {}", number->second) : "",
                       made.known() ? " from " + made.short_text() : "");
}

std::string MemoryNames::variable(const ObjectRecord& object) const {
    const frontend::Site& site = names_.sites()[object.made.front()];
    const Location made = names_.sites().location(names_.sites().users_site(object.made));
    const auto number = numbers_.find(object.address);
    const std::string suffix = number != numbers_.end() ? fmt::format("#{}", number->second) : "";
    return site.kind == frontend::SiteKind::object && !site.text.empty()
               ? site.text + suffix
               : "object" + suffix + (made.known() ? " from " + made.short_text() : "");
}

MemoryNames::Name MemoryNames::find(Address address, const WantedPart& wanted) const {
    const ObjectRecord* object = names_.object_at(address);
    if (object == nullptr) {
        return {fmt::format("{:#x}", address)};
    }
    const std::uint64_t offset = address - object->address;
    Name best;
    int merit = -1;
    if (const auto found = instances_.find(object->address); found != instances_.end()) {
        for (const Instance& instance : found->second) {
            if (instance.name.empty() || address < instance.address) {
                continue;
            }
            ShapePath path = path_in_instance(instance, address - instance.address, wanted);
            const bool is_inside = instance.is_array || path.is_exact ||
                                   address - instance.address < instance.shape->size;
            if (is_inside && path.merit() > merit) {
                merit = path.merit();
                best = {std::move(path.text), path.is_exact, &instance};
            }
        }
    }
    if (object->kind != ObjectKind::heap) {
        const ShapePath path =
            path_in(names_.sites()[object->made.front()].shape.get(), offset, wanted);
        return path.merit() > merit ? Name{variable(*object) + path.text, path.is_exact} : best;
    }
    return best.instance != nullptr ? best
           : offset == 0            ? Name{block(*object)}
                                    : Name{fmt::format("byte {} of {}", offset, block(*object))};
}

const Instance* MemoryNames::instance_at(Address address) const {
    const ObjectRecord* object = names_.object_at(address);
    const auto found = object != nullptr ? instances_.find(object->address) : instances_.end();
    if (found == instances_.end()) {
        return nullptr;
    }
    const auto instance = std::ranges::find_if(found->second, [&](const Instance& candidate) {
        return candidate.address == address && !candidate.name.empty();
    });
    return instance != found->second.end() ? &*instance : nullptr;
}

std::string MemoryNames::object(Address address) const {
    const ObjectRecord* object = names_.object_at(address);
    const Instance* instance = instance_at(address);
    if (object != nullptr && object->address == address && object->kind != ObjectKind::heap) {
        return variable(*object);
    }
    return instance != nullptr ? instance->name : find(address, {.is_largest = true}).text;
}

std::string MemoryNames::pointer(Address address) const {
    if (address == 0) {
        return "NULL";
    }
    if (std::string function = names_.sites().function_at(address); !function.empty()) {
        return function;
    }
    if (const Instance* instance = instance_at(address)) {
        return instance->name;
    }
    const ObjectRecord* target = names_.object_at(address);
    const Name name = find(address, {.is_largest = true});
    // The low bits of a pointer to a struct are often flags.
    const Address flags = address % alignof(Address);
    if (const Instance* instance = instance_at(address - flags);
        instance != nullptr && !name.is_exact) {
        return fmt::format("{}+{}", instance->name, flags);
    }
    const bool is_lvalue = target != nullptr && !name.text.starts_with("byte ") &&
                           (name.instance != nullptr || target->kind != ObjectKind::heap);
    return (is_lvalue ? "&" : "") + name.text;
}

std::string MemoryNames::value(runtime::Bits bits, unsigned size,
                               frontend::ValueFormat format) const {
    using frontend::ValueFormat;
    if (format == ValueFormat::floating && size >= sizeof(float)) {
        return size == sizeof(float)    ? floating<float>(bits)
               : size == sizeof(double) ? floating<double>(bits)
                                        : floating<long double>(bits);
    }
    const bool is_large = bits >> 32 != 0;
    const auto address = static_cast<Address>(bits);
    if (size == sizeof(Address) &&
        (format == ValueFormat::pointer || (is_large && names_.object_at(address) != nullptr))) {
        return pointer(address);
    }
    if (format == ValueFormat::signed_integer && size != 0) {
        return fmt::format("{}", runtime::as_signed(bits, 8 * size));
    }
    // A large unsigned value is usually several fields in one word.
    return is_large ? fmt::format("{:#x}", bits) : fmt::format("{}", bits);
}

std::optional<NamedMemory> MemoryNames::explain(Address address) const {
    const ObjectRecord* object = names_.object_at(address);
    if (object == nullptr) {
        return std::nullopt;
    }
    const bool is_heap = object->kind == ObjectKind::heap;
    const Instance* instance = find(address, {}).instance;
    if (instance != nullptr && instance->is_overlay) {
        instance = is_heap ? &instances_.at(object->address).front() : nullptr;
    }
    if (instance != nullptr) {
        const std::string whole =
            is_heap ? fmt::format("a {} of {}, allocated here", kind_of_block(*object),
                                  counted(object->size, "byte"))
                    : variable(*object) + ", declared here";
        const std::uint64_t offset = instance->address - object->address;
        return NamedMemory{
            instance->name,
            wrappers_.note(*object, offset == 0 && is_heap
                                        ? whole
                                        : fmt::format("byte {} of {}", offset, whole))};
    }
    if (is_heap || !numbers_.contains(object->address)) {
        return std::nullopt;
    }
    return NamedMemory{
        variable(*object),
        wrappers_.note(*object, object->kind == ObjectKind::global
                                    ? "declared here"
                                    : "declared here, in " + names_.thread(object->owner))};
}

}  // namespace plait::drivers
