#include "runtime/native/debugging.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "runtime/native/machine.hpp"

namespace plait::runtime {

namespace {

ThreadId stop_thread = 0;
SiteId stop_site = 0;

}  // namespace

extern "C" {

/// The debugger keeps a breakpoint here.
[[gnu::noinline]] void __plait_stop() {
    asm volatile("");
}

/// See frontend/printing/copies.hpp.
void __plait_mirror(Address address, void* copy, std::size_t size) {
    machine->objects.near(address)->mirror({static_cast<std::uint8_t*>(copy), size});
}

}  // extern "C"

void begin_debugging(const char* stop) {
    char* rest = nullptr;
    stop_thread = static_cast<ThreadId>(std::strtoul(stop, &rest, 10));
    stop_site = static_cast<SiteId>(std::strtoul(rest + 1, nullptr, 10));
    debugging = true;
    // The debugger may start the program many times, so each start clears the last one's trace.
    machine->channel.post(machine->channel.request());
}

void map_at_own_address(const ObjectRecord& object) {
    constexpr Address page = 4096;
    const Address start = object.address / page * page;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (mmap(reinterpret_cast<void*>(start), object.address - start + object.size + 1,
             PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1,
             0) == MAP_FAILED) {
        machine->recorder.end_run(Ending::overflow, "too many objects to show in a debugger");
    }
}

void offer_stop(const Remark& remark) {
    if (remark.thread == stop_thread && remark.site == stop_site &&
        remark.thread == current_thread().id && remark.role != Role::rival &&
        remark.role != Role::holds) {
        __plait_stop();
    }
}

}  // namespace plait::runtime
