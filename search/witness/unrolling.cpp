#include "search/witness/unrolling.hpp"

namespace plait::search {

namespace {

class Unroller {
public:
    Unroller(const Program& program, const Itinerary& rolled, Padding padding)
        : program_(program), rolled_(rolled), padding_(padding), threads_(program.role_of.size()) {}

    std::optional<Itinerary> run() {
        for (auto leg = rolled_.legs.begin(); leg != rolled_.legs.end(); ++leg) {
            if (leg->commits) {
                add_commit(*leg);
            } else if (!add_turn(leg)) {
                return std::nullopt;
            }
        }
        for (const StepRef end : rolled_.ends) {
            result_.ends.push_back({end.thread, unrolled(end.thread, end.step)});
        }
        return std::move(result_);
    }

private:
    using LegIterator = std::vector<Leg>::const_iterator;

    struct Whereabouts {
        const Repeat* repeat = nullptr;
        std::uint32_t lap = 0;
        /// As the itinerary names it.
        StepId step = 0;
    };

    const Repeat* repeat_at(ThreadId thread, StepId step) const {
        return program_.roles[program_.role_of[thread]].repeat_at(step);
    }

    StepId unrolled(ThreadId thread, StepId step) const {
        const Whereabouts& now = threads_[thread];
        const bool is_inside = now.repeat != nullptr && repeat_at(thread, step) == now.repeat;
        return is_inside ? step + now.lap * now.repeat->period : step;
    }

    /// A store that lies ahead in the lap was issued in the one before.
    void add_commit(Leg leg) {
        const Whereabouts& now = threads_[leg.thread];
        if (const Repeat* repeat = repeat_at(leg.thread, leg.until)) {
            const std::uint32_t lap = repeat != now.repeat   ? repeat->laps - 1
                                      : leg.until < now.step ? now.lap
                                                             : now.lap - 1;
            leg.until += lap * repeat->period;
        }
        result_.legs.push_back(std::move(leg));
    }

    /// The laps to put in where `entry` has brought its thread to a loop; negative if too many.
    std::int64_t laps_to_add(LegIterator entry, const Repeat& repeat) const {
        std::int64_t spare = repeat.laps - 1;
        for (auto leg = entry + 1; leg != rolled_.legs.end(); ++leg) {
            if (leg->thread == entry->thread && leg->lap == Lap::last) {
                return padding_.comes_first || spare < 0 ? spare : 0;
            }
            spare -= leg->thread == entry->thread && leg->lap == Lap::again;
        }
        const std::int64_t wanted =
            entry->thread == rolled_.ends[0].thread ? padding_.final_laps : 0;
        return wanted <= spare ? wanted : -1;
    }

    bool add_turn(LegIterator leg) {
        Whereabouts& now = threads_[leg->thread];
        now.step = leg->until;
        now.lap += leg->lap == Lap::again;
        result_.legs.push_back(
            {leg->thread, unrolled(leg->thread, leg->until), false, leg->choices});
        const Repeat* repeat = leg->until != none ? repeat_at(leg->thread, leg->until) : now.repeat;
        if (repeat == std::exchange(now.repeat, repeat) || repeat == nullptr) {
            return true;
        }
        const std::int64_t laps = laps_to_add(leg, *repeat);
        now.lap = static_cast<std::uint32_t>(laps);
        result_.legs.push_back({leg->thread, unrolled(leg->thread, leg->until)});
        return laps >= 0;
    }

    const Program& program_;
    const Itinerary& rolled_;
    Padding padding_;
    std::vector<Whereabouts> threads_;
    Itinerary result_;
};

}  // namespace

std::optional<Itinerary> unroll(const Program& program, const Itinerary& rolled, Padding padding) {
    return Unroller(program, rolled, padding).run();
}

}  // namespace plait::search
