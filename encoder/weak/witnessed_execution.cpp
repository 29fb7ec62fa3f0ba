#include "encoder/weak/witnessed_execution.hpp"

#include <map>
#include <optional>

namespace plait::encoder {

namespace {

enum WitnessKeySpace : std::uint8_t {
    location_key,
    start_key,
    end_key,
    round_key,
    counted_round_key
};

class EventMaker {
public:
    explicit EventMaker(const Problem& problem) : problem_(problem) {}

    axioms::Event access(const Move& move, std::uint32_t location) const {
        const Step& step = problem_[move.step];
        return {.thread = move.step.thread,
                .kind = problem_.locations[location].is_library ? axioms::Kind::library
                                                                : axioms::Kind::access,
                .order = step.order_if(move.writes),
                .key = {location_key, location},
                .reads = step.loads(),
                .writes = move.writes,
                .lag = move.lag};
    }

    std::optional<axioms::Event> of(const Move& move) {
        using axioms::Kind;
        const Step& step = problem_[move.step];
        const ThreadId thread = move.step.thread;
        const auto meeting = [thread](Kind kind, axioms::Key key) {
            return axioms::Event{.thread = thread, .kind = kind, .key = key};
        };
        switch (step.kind) {
            case StepKind::create: return meeting(Kind::gives, {start_key, step.target});
            case StepKind::start: return meeting(Kind::takes, {start_key, thread});
            case StepKind::end: return meeting(Kind::gives, {end_key, thread});
            case StepKind::join: return meeting(Kind::takes, {end_key, step.target});
            case StepKind::arrive: return meeting(Kind::gives, {round_key, step.target});
            case StepKind::leave: return meeting(Kind::takes, {round_key, step.target});
            default: break;
        }
        if (step.exposure == Exposure::unseen) {
            return std::nullopt;
        }
        const auto& operation = (*problem_.graph)[step.node].operation;
        if (operation.kind == EventKind::barrier_arrive) {
            const CellId barrier = step.footprint.first_cell;
            const std::uint64_t arrivals = arrivals_[barrier]++;
            rounds_[thread] = {counted_round_key + barrier,
                               arrivals - arrivals % operation.barrier_count};
            return meeting(Kind::gives, rounds_[thread]);
        }
        if (operation.kind == EventKind::barrier_leave) {
            return meeting(Kind::takes, rounds_[thread]);
        }
        if (step.location != none) {
            return access(move, step.location);
        }
        // An access elsewhere does no more than a fence that orders nothing.
        return axioms::Event{thread, Kind::fence,
                             is_fence(problem_, step) ? step.order : MemoryOrder::relaxed};
    }

private:
    const Problem& problem_;
    /// Of the barriers that count them; and the round that each thread has joined last.
    std::map<CellId, std::uint64_t> arrivals_;
    std::map<ThreadId, axioms::Key> rounds_;
};

}  // namespace

WitnessedExecution::WitnessedExecution(const Problem& problem, std::span<const Move> moves) {
    EventMaker maker(problem);
    for (std::size_t index = 0; index < moves.size(); ++index) {
        const Move& move = moves[index];
        const Step& step = problem[move.step];
        if (const std::optional<axioms::Event> event = maker.of(move)) {
            events.push_back(*event);
        }
        for (const std::uint32_t location : step.overwrites) {
            if (move.writes && location != step.location) {
                axioms::Event& store = events.emplace_back(maker.access(move, location));
                store.order = MemoryOrder::plain;
                store.reads = false;
            }
        }
        move_of.resize(events.size(), index);
    }
}

}  // namespace plait::encoder
