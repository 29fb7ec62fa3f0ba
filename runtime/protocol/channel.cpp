#include "runtime/protocol/channel.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "runtime/protocol/trace_check.hpp"

namespace plait::runtime {

struct Channel::Layout {
    Settings settings;
    Policy policy;
    std::uint64_t seed;
    std::uint64_t expected_steps;
    bool detailed;
    Column<Placement, limits::objects> placements;
    Column<PointKey, limits::threads> threads;
    Column<RaisedBound, limits::objects> raised_bounds;
    Column<SiteId, limits::objects> cyclic_loops;
    Column<Turn, TraceArea::events_capacity> turns;
    Column<std::uint32_t, TraceArea::events_capacity> choices;
    Column<Lag, TraceArea::events_capacity> lags;
    Column<Input, TraceArea::events_capacity> inputs;
    Column<Waypoint, TraceArea::events_capacity> waypoints;
    Column<SiteId, limits::objects> screened_sites;
    TraceArea trace;
    std::array<std::uint64_t, limits::objects> probe_counts;
};

namespace {

[[noreturn]] void fail(const char* what) {
    throw std::system_error(errno, std::generic_category(), what);
}

int make_shared_file(std::size_t size) {
    const int descriptor = memfd_create("plait-channel", MFD_CLOEXEC);
    if (descriptor < 0 || ftruncate(descriptor, static_cast<off_t>(size)) != 0) {
        fail("cannot make shared memory (is `ulimit -f` too low?)");
    }
    return descriptor;
}

template <class Item, std::size_t Capacity>
void store(Column<Item, Capacity>& column, const std::vector<Item>& items) {
    if (items.size() > Capacity) {
        throw std::length_error("the schedule is longer than any run can be");
    }
    std::ranges::copy(items, column.items.begin());
    column.size = items.size();
}

template <class Item, std::size_t Capacity>
std::vector<Item> load(const Column<Item, Capacity>& column) {
    return {column.view().begin(), column.view().end()};
}

}  // namespace

Channel::Channel() : Channel(make_shared_file(sizeof(Layout))) {}

Channel::Channel(int descriptor)
    : descriptor_(descriptor),
      layout_(static_cast<Layout*>(mmap(nullptr, sizeof(Layout), PROT_READ | PROT_WRITE,
                                        MAP_SHARED | MAP_NORESERVE, descriptor, 0))) {
    if (layout_ == MAP_FAILED) {
        fail("cannot map shared memory (is `ulimit -v` too low?)");
    }
}

Channel::~Channel() {
    munmap(layout_, sizeof(Layout));
    close(descriptor_);
}

void Channel::post(const RunRequest& request) {
    const Schedule& schedule = request.schedule;
    layout_->settings = schedule.settings;
    layout_->policy = request.policy;
    layout_->seed = request.seed;
    layout_->expected_steps = request.expected_steps;
    layout_->detailed = request.detailed;
    store(layout_->placements, schedule.tables.placements);
    store(layout_->threads, schedule.tables.threads);
    store(layout_->raised_bounds, schedule.tables.raised_bounds);
    store(layout_->cyclic_loops, schedule.tables.cyclic_loops);
    store(layout_->turns, schedule.turns);
    store(layout_->choices, schedule.choices);
    store(layout_->lags, schedule.lags);
    store(layout_->inputs, schedule.inputs);
    store(layout_->waypoints, request.waypoints);
    store(layout_->screened_sites, request.screened_sites);

    layout_->trace.outcome = {};
    layout_->trace.with_columns([](auto&... columns) { ((columns.size = 0), ...); });
}

Trace Channel::trace() const {
    TraceArea& area = layout_->trace;
    const Trace trace = area.with_columns(
        [&](const auto&... columns) { return Trace{area.outcome, columns.view()...}; });
    const bool fits = area.with_columns(
        [](const auto&... columns) { return ((columns.size <= columns.items.size()) && ...); });
    const std::string_view damage = fits ? find_damage(trace) : "a length";
    if (damage.empty()) {
        return trace;
    }
    // A process may be killed between any two of its writes.
    if (trace.outcome.ending == Ending::lost) {
        return {};
    }
    throw DamagedTrace("the record of a run is damaged (" + std::string(damage) +
                       "); does a --pure function write to memory that is not its own?");
}

std::span<std::uint64_t> Channel::probe_counts() const {
    return layout_->probe_counts;
}

RunRequest Channel::request() const {
    return {.schedule = {.settings = layout_->settings,
                         .tables = {.placements = load(layout_->placements),
                                    .threads = load(layout_->threads),
                                    .raised_bounds = load(layout_->raised_bounds),
                                    .cyclic_loops = load(layout_->cyclic_loops)},
                         .turns = load(layout_->turns),
                         .choices = load(layout_->choices),
                         .lags = load(layout_->lags),
                         .inputs = load(layout_->inputs)},
            .waypoints = load(layout_->waypoints),
            .policy = layout_->policy,
            .seed = layout_->seed,
            .expected_steps = layout_->expected_steps,
            .detailed = layout_->detailed,
            .screened_sites = load(layout_->screened_sites)};
}

TraceArea& Channel::area() {
    return layout_->trace;
}

}  // namespace plait::runtime
