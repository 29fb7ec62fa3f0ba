#include "drivers/findings/instances.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "drivers/findings/operand_routes.hpp"
#include "drivers/findings/shape_paths.hpp"

namespace plait::drivers {
namespace {

using frontend::Route;
using frontend::Shape;
using runtime::Address;
using runtime::EventRecord;
using runtime::ObjectKind;
using runtime::ObjectRecord;

/// In one object; it bounds the work for an arena. The run's last ones are kept.
constexpr std::size_t most_instances = 1024;
/// The variable that takes a new block says more than one that passes by.
constexpr unsigned receiver_weight = 3;

class InstanceFinder {
public:
    InstanceFinder(const TraceNames& names, const Wrappers& wrappers)
        : names_(names), sites_(names.sites()), wrappers_(wrappers) {}

    Instances run() && {
        for (const EventRecord& event : std::views::reverse(names_.trace().events)) {
            if (has_address(event.operation.kind) && names_.object_at(event.address) != nullptr) {
                follow_routes(event);
                follow_pointers(event);
            }
        }
        for (const ObjectRecord& object : names_.trace().objects) {
            if (object.kind == ObjectKind::heap) {
                note_allocation(object);
            }
        }
        for (auto& [address, instances] : found_) {
            drop_parts(*names_.object_at(address), instances);
        }
        return std::move(found_);
    }

private:
    void note_allocation(const ObjectRecord& block) {
        const frontend::Operands* call = sites_[wrappers_.receiver_of(block)].operands.get();
        if (call == nullptr || call->pointee == nullptr) {
            return;
        }
        add(block.address, *call->pointee, false);
        for (Instance& instance : found_[block.address]) {
            if (instance.address == block.address && !call->receiver.empty() &&
                is_same_type(*instance.shape, *call->pointee)) {
                instance.variables[call->receiver] += receiver_weight;
            }
        }
    }

    void follow_routes(const EventRecord& event) {
        std::vector<runtime::SiteId> chain = names_.nearest_calls(event.context, event.site);
        chain.erase(chain.begin(), std::ranges::find(chain, sites_.users_site(chain)));
        const ObjectRecord& object = *names_.object_at(event.address);
        const frontend::Operands* access = sites_[event.site].operands.get();
        // A copy goes piece by piece, and assembly may name more memory than it touches.
        bool is_typed = !sites_.is_users(event.site) ||
                        (access != nullptr && access->size == event.operation.size);
        if (!is_typed && !is_atomic(event.operation.order)) {
            return;
        }
        Address address = subject_of(event);
        for (const Route* route : routes_to(sites_, event, chain)) {
            for (const Route::Pointer& pointer : route->pointers) {
                if (is_typed) {
                    note_pointer(object, address, *route, pointer);
                }
            }
            if (!route->from_start) {
                break;
            }
            address -= *route->from_start;
            is_typed = true;
        }
    }

    void note_pointer(const ObjectRecord& object, Address address, const Route& route,
                      const Route::Pointer& pointer) {
        const Shape& shape = *pointer.pointee;
        if (pointer.distance) {
            const Address start = address - *pointer.distance;
            const bool is_array = pointer.is_indexed && start == object.address;
            if (Instance* instance = add(start, shape, is_array);
                instance != nullptr && !pointer.variable.empty()) {
                ++instance->variables[pointer.variable];
            }
            return;
        }
        // The subscripts are not known, so try the block's start.
        const std::uint64_t offset = address - object.address;
        const bool is_element = pointer.is_indexed && shape.size != 0;
        if (object.kind == ObjectKind::heap && (is_element || offset <= object.size) &&
            (route.member.empty() ||
             path_in(&shape, is_element ? offset % shape.size : offset, {.member = route.member})
                 .has_member)) {
            Instance* instance = add(object.address, shape, is_element);
            if (instance != nullptr && !is_element && !pointer.variable.empty()) {
                ++instance->variables[pointer.variable];
            }
        }
    }

    void follow_pointers(const EventRecord& event) {
        const frontend::Operands* access = sites_[event.site].operands.get();
        if (moves_pointer(names_, event) && access != nullptr && access->pointee != nullptr &&
            access->pointee->is_record) {
            add(static_cast<Address>(event.wrote ? event.written : event.read), *access->pointee,
                false);
        }
    }

    /// Null if there can be no such instance.
    Instance* add(Address address, const Shape& shape, bool is_array) {
        const ObjectRecord* object = names_.object_at(address);
        if (object == nullptr || shape.size == 0 || shape.is_array ||
            shape.size > object->size - (address - object->address)) {
            return nullptr;
        }
        const bool is_heap = object->kind == ObjectKind::heap;
        if (!is_heap &&
            (!shape.is_record || !is_storage_for(sites_[object->made.front()].shape.get(),
                                                 address - object->address, shape))) {
            return nullptr;
        }
        is_array = is_heap && (is_array || !shape.is_record) && object->size > shape.size;
        if ((!shape.is_record && address != object->address) ||
            (is_array && object->size % shape.size != 0)) {
            return nullptr;
        }
        std::vector<Instance>& instances = found_[object->address];
        const auto known = std::ranges::find_if(instances, [&](const Instance& instance) {
            return instance.address == address && instance.is_array == is_array &&
                   is_same_type(*instance.shape, shape);
        });
        if (known != instances.end()) {
            return &*known;
        }
        return instances.size() < most_instances
                   ? &instances.emplace_back(Instance{address, &shape, is_array})
                   : nullptr;
    }

    static bool is_storage_for(const Shape* declared, std::uint64_t offset, const Shape& shape) {
        return declared != nullptr && !has_part(*declared, offset, shape) &&
               path_in(declared, offset, {}).is_in_storage;
    }

    static bool has_array_of(const Shape& outer, const Shape& element) {
        return std::ranges::any_of(outer.members, [&](const Shape::Member& member) {
            return member.shape != nullptr &&
                   ((outer.is_array && is_same_type(*member.shape, element)) ||
                    has_array_of(*member.shape, element));
        });
    }

    static bool is_part_of(const Instance& outer, const Instance& inner) {
        // Where subscripts are not known, a member array is taken to fill the block.
        if (inner.is_array) {
            return inner.address == outer.address && has_array_of(*outer.shape, *inner.shape);
        }
        const std::uint64_t offset = inner.address - outer.address;
        return inner.address >= outer.address &&
               has_part(*outer.shape, outer.is_array ? offset % outer.shape->size : offset,
                        *inner.shape);
    }

    static void drop_parts(const ObjectRecord& object, std::vector<Instance>& instances) {
        const auto is_record = [](const Instance& instance) { return instance.shape->is_record; };
        if (std::ranges::any_of(instances, is_record)) {
            std::erase_if(instances,
                          [&](const Instance& instance) { return !is_record(instance); });
        }
        std::vector<Instance> whole;
        for (const Instance& inner : instances) {
            if (std::ranges::none_of(instances, [&](const Instance& outer) {
                    return &outer != &inner && is_part_of(outer, inner);
                })) {
                whole.push_back(inner);
            }
        }
        std::ranges::sort(whole, std::greater{}, [&](const Instance& instance) {
            return std::tuple(instance.is_array ? object.size : instance.shape->size,
                              instance.shape->size, ~instance.address, instance.shape->name);
        });
        instances = std::move(whole);
    }

    const TraceNames& names_;
    const SourceMap& sites_;
    const Wrappers& wrappers_;
    Instances found_;
};

}  // namespace

Instances instances_of(const TraceNames& names, const Wrappers& wrappers) {
    return InstanceFinder(names, wrappers).run();
}

bool moves_pointer(const TraceNames& names, const EventRecord& event) {
    const frontend::Site& site = names.sites()[event.site];
    return is_access(event) && site.kind == frontend::SiteKind::access && !site.in_library &&
           site.format == frontend::ValueFormat::pointer && event.operation.size == sizeof(Address);
}

}  // namespace plait::drivers
