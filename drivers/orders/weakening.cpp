#include "drivers/orders/weakening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <tuple>

#include "drivers/findings/weak_orders.hpp"
#include "drivers/orders/patch.hpp"

namespace plait::drivers {
namespace {

using frontend::Knob;
using frontend::KnobUse;
using runtime::MemoryOrder;

/// Weaker orders can make a check far longer. One may take this much, or so many times the first.
constexpr double seconds_per_trial = 10;
constexpr double most_slowdown = 20;
/// A large check runs over its time, as it drops its formula and its states.
constexpr double most_stopping_seconds = 10;

class WeakeningSearch {
public:
    WeakeningSearch(const Subject& subject, Watchdog& limits)
        : limits_(limits),
          trials_(subject, limits, "trying weaker orders"),
          knobs_(trials_.knobs().all),
          source_(tuning_of(knobs_)),
          build_seconds_(trials_.effort().seconds),
          stopping_seconds_(std::min(most_stopping_seconds, limits.seconds_left().value_or(0) / 3)),
          model_(subject.options.settings.model) {}

    Weakening run() {
        // A proof's runs reach all that any run can.
        const Stopwatch stopwatch;
        if (const Trial first = trials_.forecast(source_, std::nullopt); !first.is_verified()) {
            throw std::logic_error("the tunable program is not verified: " + first.reason);
        }
        trials_.stop_counting();
        proof_seconds_ = stopwatch.seconds();
        most_seconds_ = std::max(seconds_per_trial, most_slowdown * proof_seconds_);
        Tuning weakest = descend(&Trials::forecast);
        if (weakest != source_ && !trials_.prove(weakest, std::nullopt).is_verified()) {
            trials_.forget_failures();
            weakest = descend(&Trials::prove);
        }
        return describe(weakest);
    }

    /// Empty if every order has been tried.
    const std::string& cut_short() const { return cut_short_; }

private:
    using Check = Trial (Trials::*)(const Tuning&, std::optional<double>);

    bool may_weaken(const Knob& knob) const {
        return knob.rewrite.obstacle.empty() && trials_.was_reached(knob);
    }

    Tuning descend(Check check) {
        Tuning bottom = source_;
        for (std::size_t number = 0; number < knobs_.size(); ++number) {
            bottom[number] = may_weaken(knobs_[number]) ? MemoryOrder::relaxed : source_[number];
        }
        return weakest_between(knobs_, source_, bottom, [&](const Tuning& tuning) {
            // The patched program is still to be built and proved.
            const double spare = limits_.seconds_left().value_or(HUGE_VAL) -
                                 3 * (build_seconds_ + proof_seconds_) - stopping_seconds_;
            const Stopwatch stopwatch;
            const Trial trial =
                spare > 0 ? (trials_.*check)(tuning, std::min(spare, most_seconds_)) : Trial{};
            if (trial.is_verified()) {
                proof_seconds_ = stopwatch.seconds();
            } else if (trial.outcome == Trial::Outcome::undecided && stopwatch.seconds() >= spare) {
                cut_short_ = "the time limit (--timeout) came before every order had been tried";
            } else if (trial.outcome == Trial::Outcome::undecided) {
                undecided_.emplace_back(tuning, trial.reason);
            }
            return trial.is_verified();
        });
    }

    /// The latest trial that lowered this knob is the one that lowered it alone.
    std::string why_undecided(std::size_t number, MemoryOrder order) const {
        for (auto entry = undecided_.rbegin(); entry != undecided_.rend(); ++entry) {
            if (entry->first[number] == order) {
                return entry->second;
            }
        }
        return "it was not tried";
    }

    void explain(const Tuning& tuning, std::size_t number, Weakening& weakening) const {
        const Knob& knob = knobs_[number];
        std::vector<std::string> reasons;
        bool is_decided = true;
        for (const MemoryOrder order : next_weaker(knob, tuning[number])) {
            Tuning weaker = tuning;
            weaker[number] = order;
            std::optional<std::string> reason = trials_.known_failure(weaker);
            if (!reason && !respects_failure_orders(knobs_, weaker)) {
                reason = "weaker than its failure order";
            }
            is_decided &= reason.has_value();
            reasons.push_back(fmt::format("if {}: {}", name_of(order),
                                          reason.value_or(why_undecided(number, order))));
        }
        (is_decided ? weakening.needed : weakening.undecided)
            .push_back({location_of(knob),
                        fmt::format("{} is {}; {}", operation_of(knob), name_of(tuning[number]),
                                    fmt::join(reasons, "; "))});
    }

    Weakening describe(const Tuning& tuning) const {
        Weakening weakening;
        const auto was_reached = [this](const KnobUse& use) { return trials_.was_reached(use); };
        weakening.patch = patch_for(knobs_, tuning, "", was_reached);
        if (!weakening.patch.diff.empty()) {
            weakening.patch.diff.insert(
                0, fmt::format("# {}\n", boost::replace_all_copy(summary_of(weakening, model_),
                                                                 "\n", "\n# ")));
        }
        for (std::size_t number = 0; number < knobs_.size(); ++number) {
            const Knob& knob = knobs_[number];
            if (tuning[number] == MemoryOrder::relaxed) {
                continue;
            }
            if (may_weaken(knob)) {
                explain(tuning, number, weakening);
            } else if (trials_.was_reached(knob)) {
                weakening.unpatchable.push_back(
                    {location_of(knob), operation_of(knob) + ": " + knob.rewrite.obstacle});
            } else if (!knob.uses.front().site.in_system_header) {
                weakening.unreached.push_back({location_of(knob), operation_of(knob)});
            }
        }
        for (const KnobUse& use : trials_.knobs().others) {
            if (was_reached(use)) {
                weakening.unpatchable.push_back(
                    {location_of(use), use.site.is_volatile
                                           ? "a volatile access has no order to write"
                                           : "no order is written here, as in a __sync builtin, "
                                             "assembly or a library's code"});
            }
        }
        for (std::vector<StackedNote>* notes : {&weakening.unreached, &weakening.unpatchable}) {
            std::ranges::sort(*notes, {}, [](const StackedNote& note) {
                return std::tie(note.location.file, note.location.line, note.location.column);
            });
        }
        weakening.effort = trials_.effort();
        return weakening;
    }

    Watchdog& limits_;
    Trials trials_;
    KnobList knobs_;
    Tuning source_;
    double build_seconds_;
    double stopping_seconds_;
    runtime::MemoryModel model_;
    /// Of the weakest tuning so far.
    double proof_seconds_ = 0;
    double most_seconds_ = 0;
    std::vector<std::pair<Tuning, std::string>> undecided_;
    std::string cut_short_;
};

}  // namespace

void find_weakening(const Subject& subject, Watchdog& limits, Report& report) {
    std::string cut_short;
    try {
        WeakeningSearch search(subject, limits);
        report.weakening = search.run();
        cut_short = search.cut_short();
    } catch (const Interrupted&) {
        cut_short = "no weaker order was proved: " + limits.cause();
    }
    if (!cut_short.empty()) {
        report.conclude(Verdict::incomplete, "the program is verified, but " + cut_short);
    }
}

}  // namespace plait::drivers
