#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>

#include "runtime/limits.hpp"
#include "runtime/protocol/schedule.hpp"
#include "runtime/protocol/trace.hpp"

/// How the checker talks to the checked program's process.
///
/// The checker makes a Channel, and starts the program with the channel's descriptor and one end of
/// a socket pair, named in `channel_variable` as "CHANNEL,SOCKET". For each run it calls `post` and
/// sends one byte. The program runs its sequential set-up once, and from then on forks for each run
/// and answers with the child's wait status, an `int`. If the program ends during set-up, its
/// process does too: the socket closes, and the channel holds the trace.
namespace plait::runtime {

inline constexpr const char* channel_variable = "PLAIT_CHANNEL";
/// Set for a debugger, as "THREAD,SITE", with -1 for the socket. The program then runs the posted
/// request at once with no fork, and calls `__plait_stop` when that thread fails at that site.
inline constexpr const char* stop_variable = "PLAIT_STOP";

/// An array in shared memory. Only the pages in use cost anything.
template <class Item, std::size_t Capacity>
struct Column {
    std::size_t size;
    std::array<Item, Capacity> items;

    bool full() const { return size >= Capacity; }
    std::span<const Item> view() const { return {items.data(), std::min(size, Capacity)}; }
};

struct TraceArea {
    static constexpr std::size_t events_capacity = 2 * limits::run_events;

    Outcome outcome;
    Column<ContextRecord, 2 * events_capacity> contexts;
    Column<TermRecord, 8 * events_capacity> terms;
    Column<EventRecord, events_capacity> events;
    Column<OperandRecord, 2 * events_capacity> operands;
    Column<ObjectRecord, limits::objects> objects;
    Column<InitialRecord, events_capacity> initials;
    Column<Remark, 16 * std::size_t{limits::threads}> remarks;
    Column<Turn, events_capacity> turns;
    Column<std::uint32_t, events_capacity> choices;
    Column<Placement, limits::objects> placements;
    Column<PointKey, limits::threads> threads;
    Column<char, limits::output_bytes> output;
    Column<PassedViolation, events_capacity> passed;
    Column<ByteRange, limits::objects> tolerated;
    Column<Lag, events_capacity> lags;
    Column<Input, events_capacity> inputs;
    Column<std::uint64_t, limits::objects> labels;
    Column<TestRecord, 1> test;
    Column<CallRecord, std::size_t{most_callers} * most_calls_each> calls;
    Column<std::uint32_t, limits::table_entries> table;

    /// Calls `visit` with all columns, in the order of `Trace`.
    template <class Visit>
    auto with_columns(Visit visit) {
        return visit(contexts, terms, events, operands, objects, initials, remarks, turns, choices,
                     placements, threads, output, passed, tolerated, lags, inputs, labels, test,
                     calls, table);
    }
};

/// Native code in the checked program's process has written over the channel.
class DamagedTrace : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Channel {
public:
    /// Makes a new one. Its descriptor is closed on exec unless the caller passes it on.
    Channel();
    /// Maps the one that `descriptor` names, and owns the descriptor.
    explicit Channel(int descriptor);
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    int descriptor() const { return descriptor_; }

    /// For the checker: stores the request, and clears the trace.
    void post(const RunRequest& request);
    /// Trusts nothing that the program wrote. Throws DamagedTrace.
    Trace trace() const;

    /// How often each coverage probe has been passed. No run clears these, so the set-up counts
    /// once.
    std::span<std::uint64_t> probe_counts() const;

    /// For the program.
    RunRequest request() const;
    TraceArea& area();

private:
    struct Layout;

    int descriptor_;
    Layout* layout_;
};

}  // namespace plait::runtime
