// Counterexamples guide the search. A candidate is a weakest tuning under which none of the known
// failing runs fails again, which takes only reruns to find. If its check fails, that run joins the
// others. So only the last check is a proof, and each step down from its tuning has a failing run.
#include "drivers/orders/repair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "drivers/orders/patch.hpp"

namespace plait::drivers {
namespace {

using frontend::Knob;
using runtime::MemoryOrder;

/// A forecast that takes longer has probably no failing run to give, and the proof may as well
/// begin.
constexpr double seconds_per_forecast = 1;
/// After so many candidates, reruns are taken to tell too little, and each step gets a forecast.
constexpr unsigned most_quick_rounds = 24;
/// The price of one access that becomes acquire or release; a repair cannot be cheaper.
constexpr unsigned least_price = 2;

/// Roughly what a change costs the reader and the processor.
unsigned price_of(const Knob& knob, MemoryOrder order) {
    if (order == knob.order) {
        return 0;
    }
    const unsigned strength = order == MemoryOrder::seq_cst   ? 2
                              : order == MemoryOrder::acq_rel ? 1
                                                              : 0;
    return knob.adds_fence ? least_price + 1 + strength : least_price + strength / 2;
}

enum class Means : std::uint8_t {
    orders,
    /// Only beside atomics: fences around a test's critical section would not mend its lock.
    fences,
    any,
};

/// A file and a name.
using Function = std::pair<std::string_view, std::string_view>;

Function function_of(const frontend::KnobUse& use) {
    return {use.site.file, use.site.function};
}

class RepairSearch {
public:
    RepairSearch(Trials& trials, Repair& repair)
        : trials_(trials),
          knobs_(trials.knobs().all),
          source_(tuning_of(knobs_)),
          repair_(repair) {}

    void run() {
        // This also shows which knobs the failing runs reach.
        trials_.quick_failure(source_);
        for (unsigned round = 0;; ++round) {
            is_thorough_ = round >= most_quick_rounds;
            const std::optional<Tuning> candidate = next_candidate();
            if (!candidate) {
                propose(Repair::Status::none, source_);
                repair_.reason =
                    "with seq_cst orders and fences wherever they can go, there is still " +
                    describe(trials_.known_failure(strongest(Means::any)));
                return;
            }
            propose(Repair::Status::unproved, *candidate);
            Trial trial = trials_.forecast(*candidate, seconds_per_forecast);
            if (trial.outcome != Trial::Outcome::fails) {
                trial = trials_.prove(*candidate, std::nullopt);
            }
            if (trial.outcome != Trial::Outcome::fails) {
                propose(trial.is_verified() ? Repair::Status::proved : Repair::Status::unproved,
                        *candidate);
                repair_.reason = trial.reason;
                return;
            }
            propose(Repair::Status::none, source_);
        }
    }

private:
    static std::string describe(const std::optional<std::string>& violation) {
        return violation ? "a violation: " + *violation : "a violation";
    }

    void propose(Repair::Status status, const Tuning& tuning) {
        repair_.status = status;
        repair_.patch =
            patch_for(knobs_, tuning, "", [](const frontend::KnobUse&) { return true; });
    }

    bool passes(const Tuning& tuning) {
        return is_thorough_
                   ? trials_.forecast(tuning, seconds_per_forecast).outcome != Trial::Outcome::fails
                   : !trials_.quick_failure(tuning);
    }

    unsigned price(const Tuning& tuning) const {
        unsigned sum = 0;
        for (std::size_t number = 0; number < knobs_.size(); ++number) {
            // A compare-and-swap's two orders are one change.
            if (std::ranges::all_of(knobs_[number].successes, [&](std::size_t success) {
                    return tuning[success] == source_[success];
                })) {
                sum += price_of(knobs_[number], tuning[number]);
            }
        }
        return sum;
    }

    void raise(Tuning& tuning, std::size_t number) const {
        tuning[number] = MemoryOrder::seq_cst;
        for (const std::size_t success : knobs_[number].successes) {
            if (knobs_[success].rewrite.obstacle.empty()) {
                tuning[success] = MemoryOrder::seq_cst;
            }
        }
    }

    /// The functions that make atomic accesses themselves.
    std::set<Function> synchronising_functions() const {
        std::set<Function> functions;
        const auto note = [&](const frontend::KnobUse& use) {
            if (!use.is_vacant && trials_.was_reached(use)) {
                functions.insert(function_of(use));
            }
        };
        for (const Knob& knob : knobs_) {
            std::ranges::for_each(knob.uses, note);
        }
        std::ranges::for_each(trials_.knobs().others, note);
        return functions;
    }

    Tuning strongest(Means means) const {
        const std::set<Function> functions = synchronising_functions();
        Tuning tuning = source_;
        for (std::size_t number = 0; number < knobs_.size(); ++number) {
            const Knob& knob = knobs_[number];
            const bool is_meant =
                means == Means::any ||
                (means == Means::orders
                     ? !knob.adds_fence
                     : knob.adds_fence && functions.contains(function_of(knob.uses.front())));
            if (is_meant && knob.rewrite.obstacle.empty() && trials_.was_reached(knob)) {
                raise(tuning, number);
            }
        }
        return tuning;
    }

    /// Keeps in `best` the cheaper of it and a weakest tuning below `top`.
    bool descend(const Tuning& top, std::optional<Tuning>& best) {
        if (top == source_ || !passes(top)) {
            return false;
        }
        Tuning found = weakest_between(knobs_, top, source_, [this](const Tuning& tuning) {
            return tuning != source_ && passes(tuning);
        });
        if (!best || price(found) < price(*best)) {
            best = std::move(found);
        }
        return true;
    }

    std::optional<Tuning> next_candidate() {
        std::optional<Tuning> best;
        for (const Means means : {Means::orders, Means::fences}) {
            const unsigned least = means == Means::fences ? least_price + 1 : least_price;
            const Tuning top = strongest(means);
            if ((best && price(*best) <= least) || !descend(top, best)) {
                continue;
            }
            // A descent may end with several changes where another one alone would do.
            for (std::size_t number = knobs_.size(); number-- > 0 && price(*best) > least + 1;) {
                if (top[number] != source_[number]) {
                    Tuning single = source_;
                    raise(single, number);
                    descend(single, best);
                }
            }
        }
        if (!best) {
            descend(strongest(Means::any), best);
        }
        return best;
    }

    Trials& trials_;
    KnobList knobs_;
    Tuning source_;
    Repair& repair_;
    bool is_thorough_ = false;
};

}  // namespace

Repair find_repair(const Subject& subject, const std::vector<FailingRun>& failing_runs,
                   Watchdog& limits) {
    Repair repair;
    std::optional<Trials> trials;
    try {
        limits.check();
        trials.emplace(subject, limits, "found a violation; looking for a repair");
        for (const FailingRun& run : failing_runs) {
            trials->add_failing_run(run);
        }
        RepairSearch(*trials, repair).run();
    } catch (const Interrupted&) {
        repair.reason = limits.cause();
    } catch (const std::exception& fault) {
        // The violation stands all the same.
        repair = {};
        repair.reason = fmt::format("the search for one failed: {}", fault.what());
    }
    repair.effort = trials ? trials->effort() : Effort{};
    return repair;
}

}  // namespace plait::drivers
