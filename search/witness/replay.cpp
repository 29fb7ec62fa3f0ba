#include "search/witness/replay.hpp"

#include "encoder/weak/witnessed_execution.hpp"
#include "runtime/axioms/consistency.hpp"
#include "search/witness/old_values.hpp"

#include <unordered_map>

namespace plait::search {

namespace {

class Interpreter {
public:
    /// The `sleepers` stand in for the segments' choices of one, in order.
    Interpreter(const Problem& problem, const std::set<StepRef>& guesses,
                std::span<const std::uint32_t> sleepers)
        : problem_(problem),
          guesses_(guesses),
          sleepers_(sleepers),
          threads_(problem.threads.size()),
          locked_(problem.mutex_count),
          arrivals_(problem.rounds().size()),
          old_values_(problem, memory_) {
        threads_[0].is_created = true;
    }

    std::optional<Witness> run(const std::vector<Segment>& segments) {
        for (const Segment& segment : segments) {
            if (segment.commits) {
                commit(segment.thread, segment.until);
            } else if (!advance(segment)) {
                return witness_.goals.empty() ? std::nullopt : std::optional(std::move(witness_));
            }
        }
        return std::move(witness_);
    }

    std::uint64_t steps_taken() const { return steps_taken_; }

private:
    struct Buffered {
        StepId step;
        Few<std::pair<CellId, Bits>> writes;
    };

    struct Thread {
        bool is_created = false;
        bool has_ended = false;
        StepId next = 0;
        std::uint32_t laps = 0;
        std::vector<Buffered> buffer;
    };

    Bits value_of(TermId root) {
        const Terms& terms = problem_.terms;
        const auto known = [&](TermId id) {
            return terms.is_constant(id)
                       ? terms[id].constant
                       : (terms[id].op == Operator::variable ? values_ : derived_).at(id);
        };
        terms.walk(
            root,
            [&](TermId id) {
                return terms.is_constant(id) || terms[id].op == Operator::variable ||
                       derived_.contains(id);
            },
            [&](TermId id) {
                std::array<Bits, 3> operands{};
                std::ranges::transform(terms[id].children(), operands.begin(), known);
                derived_.emplace(id, runtime::evaluate(terms, terms[id], operands));
            });
        return known(root);
    }

    Bits read(const Thread& thread, CellId cell) const {
        const auto stored = memory_.find(cell);
        Bits value = stored != memory_.end() ? stored->second : problem_.cells[cell].initial;
        for (const Buffered& entry : thread.buffer) {
            for (const auto& [target, written] : entry.writes) {
                value = target == cell ? written : value;
            }
        }
        return value;
    }

    void store(const Buffered& entry) {
        for (const auto& [cell, value] : entry.writes) {
            memory_[cell] = value;
        }
    }

    /// A write overtakes the buffer only to renew an object, whose end has orphaned its stores.
    static void drop_buffered(Thread& thread, const Buffered& renewal) {
        for (Buffered& entry : thread.buffer) {
            for (auto& [cell, value] : entry.writes) {
                const auto renewed =
                    std::ranges::find(renewal.writes, cell, &std::pair<CellId, Bits>::first);
                value = renewed != renewal.writes.end() ? renewed->second : value;
            }
        }
    }

    void commit(ThreadId thread, StepId last) {
        std::vector<Buffered>& buffer = threads_[thread].buffer;
        auto end = std::ranges::find_if(buffer, [last](const Buffered& each) {
            return each.step == last && !each.writes.empty();
        });
        end = last == none ? buffer.end() : end != buffer.end() ? end + 1 : buffer.begin();
        auto entry = buffer.begin();
        for (; entry != end; ++entry) {
            store(*entry);
            witness_.moves.push_back({{thread, entry->step}, true});
        }
        buffer.erase(buffer.begin(), entry);
    }

    bool advance(const Segment& segment) {
        Thread& thread = threads_[segment.thread];
        auto choice = segment.choices.begin();
        // A thread that strays from the path may go round for ever.
        const std::uint64_t end = std::uint64_t{thread.laps} + segment.laps;
        const auto goes_on = [&] {
            return thread.is_created && thread.next != none && thread.laps <= end &&
                   (segment.laps == none ? thread.next != segment.until
                                         : thread.next < segment.until || thread.laps < end);
        };
        while (goes_on()) {
            const StepRef at{segment.thread, thread.next};
            const bool guesses = guesses_.contains(at);
            const bool chooses = (guesses || problem_[at].kind == StepKind::choice ||
                                  problem_[at].exposure == Exposure::lagging) &&
                                 choice != segment.choices.end();
            const std::uint32_t chosen = chooses ? *choice++ : 0;
            if ((guesses && chooses && !use_up_budget(at, chosen)) || !execute(at, chosen)) {
                return false;
            }
        }
        return thread.next == segment.until;
    }

    /// Runs the thread until it is at this test again, with that outcome. These laps do not count.
    bool use_up_budget(StepRef test, std::uint32_t outcome) {
        // A run has room for a million events of each thread.
        constexpr std::uint64_t most_steps = 400'000;
        Thread& thread = threads_[test.thread];
        const std::uint32_t laps = thread.laps;
        while (thread.next != test.step || value_of(problem_[test].selector) != outcome) {
            if (thread.next == none || steps_taken_ > most_steps ||
                !execute({test.thread, thread.next}, 0)) {
                return false;
            }
        }
        thread.laps = laps;
        return true;
    }

    bool synchronise(ThreadId thread, const Step& step) {
        switch (step.kind) {
            case StepKind::create: threads_[step.target].is_created = true; return true;
            case StepKind::end: threads_[thread].has_ended = true; return true;
            case StepKind::join:
                // A thread that has begun is not run on, since it may be waiting for this one.
                return (threads_[step.target].next != 0 || advance({step.target})) &&
                       threads_[step.target].has_ended;
            case StepKind::lock: return std::exchange(locked_[step.target], 1) == 0;
            case StepKind::unlock: locked_[step.target] = 0; return true;
            case StepKind::arrive: ++arrivals_[step.target]; return true;
            case StepKind::leave:
                return arrivals_[step.target] == problem_.rounds()[step.target].count;
            default: return true;
        }
    }

    bool execute(StepRef at, std::uint32_t choice) {
        const Step& step = problem_[at];
        Thread& thread = threads_[at.thread];
        ++steps_taken_;
        if (step.drains) {
            commit(at.thread, none);
        }
        if (!synchronise(at.thread, step) ||
            (step.contends() && !old_values_.pick(step.location, choice))) {
            return false;
        }
        Move& move = witness_.moves.emplace_back(Move{at});
        for (const Read& each : step.reads) {
            move.values.push_back(values_[each.variable] = read(thread, each.cell));
        }
        if (step.kind == StepKind::choice) {
            if (!sleepers_.empty() && chooses_sleeper(problem_, step)) {
                choice = sleepers_[0];
                sleepers_ = sleepers_.subspan(1);
            }
            move.values.push_back(values_[step.parameters[0]] = choice);
        } else if (step.kind == StepKind::branch) {
            move.values.push_back(value_of(step.selector));
        } else if (step.kind == StepKind::goal) {
            witness_.goals.push_back(step.target);
            return false;
        }
        Buffered entry{at.step, {}};
        for (const Write& write : step.writes) {
            if (value_of(write.condition) != 0) {
                entry.writes.emplace_back(write.cell, value_of(write.value));
            }
        }
        if (step.buffered) {
            thread.buffer.push_back(std::move(entry));
        } else {
            drop_buffered(thread, entry);
            store(entry);
        }
        settle(step, choice, move);
        thread.next = step.next.empty() ? none : transfer(at, move);
        return value_of(step.enabled) != 0;
    }

    void settle(const Step& step, std::uint32_t lag, Move& move) {
        move.writes = (step.location != none || !step.overwrites.empty()) &&
                      value_of(step.footprint.writes) != 0;
        if (step.contends()) {
            move.lag = lag;
            old_values_.settle(step.location, lag, move.writes);
        }
        for (const std::uint32_t location : step.overwrites) {
            if (move.writes) {
                old_values_.forget(location);
            }
        }
    }

    StepId transfer(StepRef at, const Move& move) {
        const Few<Transfer>& next = problem_[at].next;
        const Transfer& taken = *std::find_if(next.begin(), next.end() - 1, [&](const auto& each) {
            return each.value == move.values[0];
        });
        const Step& target = problem_[{at.thread, taken.target}];
        Few<Bits> values;
        for (const TermId argument : taken.arguments) {
            values.push_back(value_of(argument));
        }
        for (std::size_t index = 0; index < values.size(); ++index) {
            values_[target.parameters[index]] = values[index];
        }
        if (problem_[at].kind == StepKind::back_edge) {
            ++threads_[at.thread].laps;
            derived_ = {};
        }
        return taken.target;
    }

    const Problem& problem_;
    const std::set<StepRef>& guesses_;
    std::span<const std::uint32_t> sleepers_;
    std::vector<Thread> threads_;
    std::vector<std::uint8_t> locked_;
    std::vector<std::uint32_t> arrivals_;
    std::unordered_map<CellId, Bits> memory_;
    OldValues old_values_;
    /// Of variables; and of other terms, until a lap makes them stale.
    std::unordered_map<TermId, Bits> values_;
    std::unordered_map<TermId, Bits> derived_;
    Witness witness_;
    std::uint64_t steps_taken_ = 0;
};

}  // namespace

std::optional<Witness> replay(const Problem& problem, const CountedSleepers* counted,
                              const std::set<StepRef>& guesses,
                              const std::vector<Segment>& segments, std::uint64_t& work) {
    const auto run = [&](const Problem& on, std::span<const std::uint32_t> sleepers) {
        Interpreter interpreter(on, guesses, sleepers);
        std::optional<Witness> found = interpreter.run(segments);
        work += 1 + interpreter.steps_taken() / 3;
        return found;
    };
    std::optional<Witness> witness = run(counted != nullptr ? counted->problem : problem, {});
    if (witness && counted != nullptr) {
        witness = run(problem, counted->name_sleepers(problem, witness->moves));
    }
    const bool is_forbidden =
        witness && problem.is_weak() &&
        axioms::find_inconsistency(WitnessedExecution(problem, witness->moves).events);
    return is_forbidden ? std::nullopt : std::move(witness);
}

}  // namespace plait::search
