#include "runtime/native/machine.hpp"
#include "runtime/native/value.hpp"

/// What the library may ask about the object at an address.
namespace plait::runtime {

extern "C" plait_value __plait_native_may_end(plait_site, unsigned, const plait_value* arguments) {
    const Value address = as_address(arguments[0]);
    const Object* object = machine->objects.near(address.address());
    const bool is_static =
        address.term == 0 && object != nullptr && object->record.kind == ObjectKind::global;
    // Schedules of format 1 do not count the steps that this answer guards.
    return truth(!is_static && !machine->settings.library_calls_drain).pair();
}

}  // namespace plait::runtime
