// Takes a schedule file from its text to the request that a run starts with.
#include <stdexcept>

#include "drivers/schedules/aligned_turns.hpp"
#include "drivers/schedules/schedule_file.hpp"
#include "drivers/system/refusal.hpp"
#include "runtime/protocol/channel.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace plait;
    drivers::ScheduleFile file;
    try {
        file = drivers::parse_schedule_file({bytes, size});
    } catch (const drivers::Refusal&) {
        return 0;
    }
    if (!drivers::take_unsaveable_flags(file.recipe).empty()) {
        throw std::logic_error("a flag that can load code was accepted");
    }
    const std::string text = drivers::serialise(file);
    if (drivers::serialise(drivers::parse_schedule_file(text)) != text) {
        throw std::logic_error("a schedule changes when it is saved and read again");
    }
    static runtime::Channel channel;
    drivers::align_turns(file.schedule.turns, file.outline);
    channel.post({.schedule = file.schedule, .waypoints = {}});
    channel.request();
    return 0;
}
