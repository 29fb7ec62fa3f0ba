#pragma once

#include <string_view>

#include "runtime/protocol/channel.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

/// Writes the trace into the channel.
class Recorder {
public:
    explicit Recorder(TraceArea& area) : area_(area) { begin_run(); }

    void begin_run();
    TraceArea& area() { return area_; }

    template <class Item, std::size_t Capacity>
    std::uint32_t append(Column<Item, Capacity>& column, const Item& item) {
        if (column.full()) {
            end_run(Ending::overflow, "the run is too long to trace");
        }
        column.items[column.size] = item;
        return static_cast<std::uint32_t>(column.size++);
    }

    TraceTerm term(Operator op, unsigned width, std::uint32_t first, std::uint32_t second = 0,
                   std::uint32_t third = 0);
    TraceTerm constant(unsigned width, Bits bits);
    unsigned width_of(TraceTerm term) const { return area_.terms.items[term].width; }

    EventRecord& event(TraceEvent index) { return area_.events.items[index]; }
    TraceEvent last_event() const { return static_cast<TraceEvent>(area_.events.size - 1); }
    /// Adds to the operands of the latest event.
    void add_operand(TraceTerm term, Bits bits);
    void add_step(Actor actor);

    void set_outcome(Ending ending, std::string_view message);
    /// Safe in a signal handler.
    [[noreturn]] void end_run(Ending ending, std::string_view message = {});

private:
    TraceArea& area_;
    /// Recent constants by hash, since a trace repeats a few addresses and values.
    std::array<TraceTerm, 1024> constants_{};
};

}  // namespace plait::runtime
