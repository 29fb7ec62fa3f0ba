#include "runtime/native/inputs.hpp"

#include <algorithm>
#include <array>

#include "runtime/native/events.hpp"
#include "runtime/native/lifetimes.hpp"
#include "runtime/native/serial_runs.hpp"

namespace plait::runtime {

namespace {

/// That of 0 if the range has it.
std::uint64_t plainest_offset(const InputRange& range) {
    return -range.lowest <= range.span ? -range.lowest : 0;
}

}  // namespace

void Inputs::steer(const RunRequest& request) {
    for (const auto& [thread, value] : request.schedule.inputs) {
        saved_[thread].push_back(value);
    }
    is_trapped_ = request.schedule.settings.is_trapped;
    is_random_ = request.policy != Policy::fair;
    seed_ = ~request.seed;
}

/// Of a wide range only the edges are tried. Bugs tend to lie there, and runs soon have nothing new
/// to show, which leaves the rest to the solver.
std::uint64_t Inputs::draw(const InputRange& range) {
    const std::uint64_t plain = plainest_offset(range);
    if (!is_random_) {
        return plain;
    }
    const Bits random = mix(mix(seed_, ++draws_), 0);
    if (range.span < most_enumerated_values) {
        return static_cast<std::uint64_t>(random * (range.span + 1) >> 64);
    }
    const std::uint64_t middle = range.span / 2;
    const std::array edges{plain,  plain + 1,  plain + 2,      plain - 1, std::uint64_t{0},
                           middle, middle + 1, range.span - 1, range.span};
    return std::min(edges[static_cast<std::size_t>(random * edges.size() >> 64)], range.span);
}

std::uint64_t Inputs::take(ThreadId thread, PointKey point, const InputRange& range,
                           std::optional<std::uint64_t> wanted) {
    if (std::deque<std::uint64_t>& saved = saved_[thread]; !saved.empty()) {
        wanted = saved.front() - range.lowest;
        saved.pop_front();
    }
    if (!is_trapped_) {
        return wanted ? *wanted : draw(range);
    }
    const auto [latest, is_first] = latest_.try_emplace(point);
    return latest->second = wanted ? *wanted : is_first ? draw(range) : latest->second;
}

extern "C" {

/// The event yields what the model chose, which may be above a span that depends on the schedule.
/// Its variable stands for the lesser of the two.
plait_value __plait_native_input(plait_site site, unsigned, const plait_value* arguments) {
    if (is_running_serially()) {
        const Bits values = as_address(arguments[1]).bits + 1;
        return (as_address(arguments[0]) + Bits{choose_serially(site, values, false)}).pair();
    }
    begin_tracing(site);
    const Value lowest = as_address(arguments[0]);
    const Value span = as_address(arguments[1]);
    const InputRange range{lowest.address(), span.address(),
                           static_cast<InputFormat>(arguments[2].bits)};
    Thread& thread = current_thread();
    Event event(EventKind::input, {site});
    event.set_subject(span);
    event->operation.input_format = range.format;
    std::optional<std::uint64_t> wanted;
    if (const Waypoint* waypoint =
            machine->scheduler.guide().next_at({thread.id, false}, event.point())) {
        wanted = static_cast<std::uint64_t>(waypoint->value);
    }
    Value offset =
        event.result(address_width, machine->inputs.take(thread.id, event.point(), range, wanted));
    offset.bits = std::min(offset.bits, span.bits);
    const Value value = lowest + offset;
    event->written = value.bits;
    machine->recorder.append(machine->recorder.area().inputs, {thread.id, value.address()});
    // The next iteration may get another value, so this one is no stutter.
    thread.note_change();
    event.complete();
    return value.pair();
}

plait_value __plait_native_pass_label(plait_site, unsigned, const plait_value* arguments) {
    machine->labels.insert(label_key(constant_text(arguments[0])));
    return {};
}

}  // extern "C"

}  // namespace plait::runtime
