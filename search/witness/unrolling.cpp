#include "search/witness/unrolling.hpp"

namespace plait::search {

namespace {

class Unroller {
public:
    Unroller(const Program& program, const Path& rolled, Padding padding)
        : program_(program),
          rolled_(rolled),
          padding_(padding),
          threads_(program.class_of.size()) {}

    std::optional<Path> run() {
        for (auto segment = rolled_.segments.begin(); segment != rolled_.segments.end();
             ++segment) {
            if (segment->commits) {
                add_commit(*segment);
            } else if (!add_run(segment)) {
                return std::nullopt;
            }
        }
        for (const StepRef end : rolled_.ends) {
            result_.ends.push_back({end.thread, unrolled(end.thread, end.step)});
        }
        return std::move(result_);
    }

private:
    using SegmentIterator = std::vector<Segment>::const_iterator;

    struct Whereabouts {
        const Repeat* repeat = nullptr;
        std::uint32_t lap = 0;
        /// As the path names it.
        StepId step = 0;
    };

    const Repeat* repeat_at(ThreadId thread, StepId step) const {
        return program_.classes[program_.class_of[thread]].repeat_at(step);
    }

    StepId unrolled(ThreadId thread, StepId step) const {
        const Whereabouts& now = threads_[thread];
        const bool is_inside = now.repeat != nullptr && repeat_at(thread, step) == now.repeat;
        return is_inside ? step + now.lap * now.repeat->period : step;
    }

    /// A store that lies ahead in the lap was issued in the one before.
    void add_commit(Segment segment) {
        const Whereabouts& now = threads_[segment.thread];
        if (const Repeat* repeat = repeat_at(segment.thread, segment.until)) {
            const std::uint32_t lap = repeat != now.repeat       ? repeat->laps - 1
                                      : segment.until < now.step ? now.lap
                                                                 : now.lap - 1;
            segment.until += lap * repeat->period;
        }
        result_.segments.push_back(std::move(segment));
    }

    /// The laps to put in where `entry` has brought its thread to a loop; negative if too many.
    std::int64_t laps_to_add(SegmentIterator entry, const Repeat& repeat) const {
        std::int64_t spare = repeat.laps - 1;
        for (auto segment = entry + 1; segment != rolled_.segments.end(); ++segment) {
            if (segment->thread == entry->thread && segment->lap == Lap::last) {
                return padding_.comes_first || spare < 0 ? spare : 0;
            }
            spare -= segment->thread == entry->thread && segment->lap == Lap::again;
        }
        const std::int64_t wanted =
            entry->thread == rolled_.ends[0].thread ? padding_.final_laps : 0;
        return wanted <= spare ? wanted : -1;
    }

    bool add_run(SegmentIterator segment) {
        Whereabouts& now = threads_[segment->thread];
        now.step = segment->until;
        now.lap += segment->lap == Lap::again;
        result_.segments.push_back({segment->thread, unrolled(segment->thread, segment->until),
                                    false, segment->choices, Lap::unfinished, segment->laps});
        const Repeat* repeat =
            segment->until != none ? repeat_at(segment->thread, segment->until) : now.repeat;
        if (repeat == std::exchange(now.repeat, repeat) || repeat == nullptr) {
            return true;
        }
        const std::int64_t laps = laps_to_add(segment, *repeat);
        now.lap = static_cast<std::uint32_t>(laps);
        result_.segments.push_back({segment->thread, unrolled(segment->thread, segment->until)});
        return laps >= 0;
    }

    const Program& program_;
    const Path& rolled_;
    Padding padding_;
    std::vector<Whereabouts> threads_;
    Path result_;
};

}  // namespace

std::optional<Path> unroll(const Program& program, const Path& rolled, Padding padding) {
    return Unroller(program, rolled, padding).run();
}

}  // namespace plait::search
