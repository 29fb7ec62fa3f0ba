#include "drivers/schedules/steering.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <random>

#include "drivers/schedules/aligned_turns.hpp"
#include "drivers/schedules/leeway.hpp"
#include "drivers/schedules/rehearsal.hpp"

namespace plait::drivers {
namespace {

using runtime::Actor;

/// Which length a turn gets, of those that fit.
enum class Length : std::uint8_t { nearest_to_saved, longest, shortest, random };

/// An attempt to fit the saved turns, as far as it has got.
struct Fitting {
    /// What there was before a saved turn, so that another attempt can start there.
    struct Checkpoint {
        std::size_t turns = 0;
        std::size_t advances = 0;
        /// No later choice has been made.
        std::size_t choices = 0;
    };

    Variant variant;
    /// Each time that an actor got further, the position of its next action.
    std::vector<std::pair<Actor, std::size_t>> advances;
    /// One more than there are turns that fit.
    std::vector<Checkpoint> checkpoints{1};

    std::size_t fitted() const { return checkpoints.size() - 1; }

    void rewind(std::size_t turn) {
        checkpoints.resize(turn + 1);
        variant.turns.resize(checkpoints.back().turns);
        advances.resize(checkpoints.back().advances);
    }

    std::size_t position_of(Actor actor) const {
        const auto latest = std::find_if(advances.rbegin(), advances.rend(),
                                         [&](const auto& each) { return each.first == actor; });
        return latest != advances.rend() ? latest->second : 0;
    }

    void take(Actor actor, std::size_t steps, std::size_t position) {
        if (steps > 0) {
            variant.turns.push_back({actor, static_cast<std::uint32_t>(steps)});
        }
        advances.emplace_back(actor, position);
    }
};

class Steering {
public:
    Steering(const ScheduleFile& file, const frontend::SiteTable& sites, Rehearsal& rehearsal)
        : file_(file),
          rehearsal_(rehearsal),
          reader_(file, sites),
          turns_(align_turns(file.schedule.turns, file.outline)) {
        // Beyond the outline there is nothing to steer by.
        const auto last = std::ranges::lower_bound(turns_, Outline::longest, {}, &AlignedTurn::end);
        turns_.erase(last, turns_.end());
    }

    void search(bool is_edited) {
        Fitting best;
        best.variant.choices = file_.schedule.choices;
        best.variant.placements = file_.schedule.tables.placements;
        fit(best);
        // An edit is the likely cause of whatever still differs.
        const std::size_t patience = is_edited ? 0 : least_patience + 4 * turns_.size();
        std::size_t give_up_at = rehearsal_.runs() + patience;
        for (std::size_t round = 0; !rehearsal_.is_settled() && rehearsal_.runs() < give_up_at;
             ++round) {
            Fitting attempt = best;
            const Length length = vary(attempt, round);
            fit(attempt, length, round < 2 ? turns_.size() : best.fitted() + 1);
            if (attempt.fitted() > best.fitted()) {
                give_up_at = rehearsal_.runs() + patience;
                best = std::move(attempt);
            }
        }
        // The front end may have added or dropped an access, on the way to the same violation.
        while (!rehearsal_.is_settled() && best.fitted() < turns_.size()) {
            best.rewind(best.fitted());
            fit_turn(best, Length::nearest_to_saved);
            add_checkpoint(best);
            fit(best);
        }
        if (file_.violation && !is_edited) {
            branch_off(best);
        }
    }

private:
    /// In runs without getting further. A fix that cannot be told from an upgrade uses them all.
    static constexpr std::size_t least_patience = 1000;
    /// In one turn. A loop around a call that may time out can go on for ever.
    static constexpr std::size_t most_waits = 16;

    static constexpr std::uint64_t random_runs = 500;

    bool has_buffers() const { return runtime::has_store_buffers(file_.schedule.settings.model); }
    std::size_t random_below(std::size_t bound) { return random_() % bound; }

    /// The last resort needs nothing of the outline: random runs from anywhere along the way.
    void branch_off(const Fitting& best) {
        for (std::uint64_t seed = 0; seed < random_runs && !rehearsal_.has_saved_violation();
             ++seed) {
            Fitting start = best;
            start.rewind(random_below(best.fitted() + 1));
            start.variant.choices.resize(
                std::min(start.variant.choices.size(), start.checkpoints.back().choices));
            rehearsal_.wander(start.variant, seed);
        }
    }

    /// Goes back, mostly not far, and changes something from there on.
    Length vary(Fitting& attempt, std::size_t round) {
        const bool has_addresses =
            !rehearsal_.unplaced().empty() && !attempt.variant.placements.empty();
        if (round < 2) {
            attempt.rewind(0);
            return round == 0 ? Length::longest : Length::shortest;
        }
        if (has_addresses && round % 8 == 2) {
            attempt.rewind(0);
            attempt.variant.placements = saved_addresses(round > 2);
            return Length::nearest_to_saved;
        }
        const std::size_t furthest = std::size_t{1}
                                     << random_below(std::bit_width(attempt.fitted()) + 1);
        attempt.rewind(attempt.fitted() - std::min(attempt.fitted(), furthest));
        if (random_below(2) == 0 && vary_choice(attempt)) {
            return random_below(2) == 0 ? Length::nearest_to_saved : Length::random;
        }
        return Length::random;
    }

    /// Gives each object a saved address of its size: in order, or at random.
    std::vector<runtime::Placement> saved_addresses(bool shuffled) {
        std::vector<runtime::Placement> placements = file_.schedule.tables.placements;
        if (shuffled) {
            std::ranges::shuffle(placements, random_);
        }
        std::multimap<std::uint64_t, runtime::Placement*> unused;
        for (runtime::Placement& placement : placements) {
            unused.emplace(placement.size, &placement);
        }
        for (const runtime::Placement& object : rehearsal_.unplaced()) {
            if (const auto entry = unused.lower_bound(object.size);
                entry != unused.end() && entry->first == object.size) {
                entry->second->key = object.key;
                unused.erase(entry);
            }
        }
        return placements;
    }

    /// Choices are listed as they were made, so a model that makes more or fewer, or makes them
    /// sooner, shifts them.
    bool vary_choice(Fitting& attempt) {
        std::vector<std::uint32_t>& choices = attempt.variant.choices;
        const std::size_t first = attempt.checkpoints.back().choices;
        if (first >= choices_made_) {
            return false;
        }
        choices.resize(std::max(choices.size(), choices_made_ + 1));
        const auto choice = choices.begin() + first + random_below(choices_made_ - first);
        const auto any =
            static_cast<std::uint32_t>(random_below(file_.schedule.tables.threads.size() + 2));
        switch (random_below(4)) {
            case 0: std::iter_swap(choice, choice + 1); break;
            case 1: choices.erase(choice); break;
            case 2: choices.insert(choice, any); break;
            default: *choice = any; break;
        }
        return true;
    }

    /// Goes on until a turn strays, or else runs the result. `length` is for the turns before
    /// `end`.
    void fit(Fitting& fitting, Length length = Length::nearest_to_saved, std::size_t end = 0) {
        while (fitting.fitted() < turns_.size()) {
            if (rehearsal_.is_settled() ||
                !fit_turn(fitting, fitting.fitted() < end ? length : Length::nearest_to_saved)) {
                return;
            }
            add_checkpoint(fitting);
        }
        Variant whole = fitting.variant;
        const std::vector<runtime::Turn>& saved = file_.schedule.turns;
        whole.turns.insert(whole.turns.end(), saved.begin() + turns_.size(), saved.end());
        rehearsal_.run_through(whole);
    }

    void add_checkpoint(Fitting& fitting) const {
        fitting.checkpoints.push_back(
            {fitting.variant.turns.size(), fitting.advances.size(), latest_choices_});
    }

    Leeway probe(const Fitting& fitting, Actor actor, std::size_t saved_steps, std::size_t end) {
        constexpr std::size_t room = 256;
        const std::size_t steps = 4 * saved_steps + room;
        const runtime::Trace trace =
            rehearsal_.probe(fitting.variant, {actor, static_cast<std::uint32_t>(steps)});
        latest_choices_ = trace.choices.size();
        choices_made_ = std::max(choices_made_, latest_choices_);
        return reader_.leeway(
            actor, reader_.steps_after(count_steps(actor, fitting.variant.turns), actor, trace),
            fitting.position_of(actor), end);
    }

    bool fit_turn(Fitting& fitting, Length length) {
        const auto& [turn, end, is_binding] = turns_[fitting.fitted()];
        std::size_t wanted = turn.steps;
        Leeway leeway = probe(fitting, turn.actor, wanted, end);
        for (std::size_t waits = 0; waits < most_waits; ++waits) {
            // A store that a model has gained can hold the thread up where it used to go on.
            const bool pushes = leeway.is_open_ended && !turn.actor.buffer && has_buffers() &&
                                length == Length::random && random_below(2) == 0;
            if (!is_binding || (!leeway.stuck_after && !pushes)) {
                break;
            }
            const std::size_t taken = leeway.stuck_after.value_or(leeway.most);
            Fitting helped = fitting;
            helped.take(turn.actor, taken, leeway.progress[taken]);
            std::optional<Leeway> further = unblock(helped, length, !leeway.stuck_after);
            if (!further) {
                break;
            }
            fitting = std::move(helped);
            leeway = std::move(*further);
            wanted -= std::min(wanted, taken);
        }
        if (!is_binding) {
            leeway.least = leeway.likely_least = 0;
        }
        // The last step of a failing run is the one that fails, however far that is.
        const bool is_last = fitting.fitted() + 1 == file_.schedule.turns.size();
        const std::size_t steps = is_last ? leeway.most : length_of(leeway, wanted, length);
        fitting.take(turn.actor, steps, is_binding ? end : leeway.progress[steps]);
        return !(is_binding && leeway.strays);
    }

    std::size_t length_of(const Leeway& leeway, std::size_t wanted, Length length) {
        const auto between = [this](std::size_t least, std::size_t most) {
            return least + random_below(most - least + 1);
        };
        switch (length) {
            case Length::nearest_to_saved: break;
            case Length::longest: return leeway.likely_most;
            case Length::shortest: return leeway.likely_least;
            case Length::random:
                if (random_below(8) == 0) {
                    return between(leeway.least, leeway.most);
                }
                if (random_below(2) == 0) {
                    return between(leeway.likely_least, leeway.likely_most);
                }
                break;
        }
        return std::clamp(wanted, leeway.likely_least, leeway.likely_most);
    }

    /// Its own thread's buffer first, and then whoever moved last.
    std::vector<Actor> helpers_of(Actor actor, const Fitting& fitting) const {
        std::vector<Actor> helpers;
        const auto add = [&](runtime::ThreadId thread) {
            for (const Actor each : {Actor{thread, true}, Actor{thread, false}}) {
                if (each != actor && std::ranges::count(helpers, each) == 0 &&
                    (!each.buffer || has_buffers())) {
                    helpers.push_back(each);
                }
            }
        };
        add(actor.thread);
        for (std::size_t index = fitting.fitted(); index-- > 0;) {
            add(turns_[index].turn.actor.thread);
        }
        return helpers;
    }

    /// Lets others take the steps before their next actions, until the turn can go on. If it need
    /// not, only its own buffer does.
    std::optional<Leeway> unblock(Fitting& fitting, Length length, bool is_optional) {
        const AlignedTurn& stuck = turns_[fitting.fitted()];
        const std::vector<Actor> helpers = is_optional
                                               ? std::vector<Actor>{{stuck.turn.actor.thread, true}}
                                               : helpers_of(stuck.turn.actor, fitting);
        const auto helps = [&](Actor helper) {
            std::size_t steps = probe(fitting, helper, 0, 0).likely_most;
            if (steps > 1 && length == Length::random && random_below(2) == 0) {
                steps = 1 + random_below(steps);
            }
            fitting.take(helper, steps, fitting.position_of(helper));
            return steps > 0;
        };
        // One may be needed again after another has helped it.
        for (std::size_t tries = 0; tries <= 2 * helpers.size() + most_waits; ++tries) {
            Leeway leeway = probe(fitting, stuck.turn.actor, stuck.turn.steps, stuck.end);
            if ((is_optional ? leeway.most : leeway.likely_least) > 0 ||
                leeway.stuck_after.value_or(0) > 0) {
                return leeway;
            }
            if (rehearsal_.is_settled() || !std::ranges::any_of(helpers, helps)) {
                break;
            }
        }
        return std::nullopt;
    }

    const ScheduleFile& file_;
    Rehearsal& rehearsal_;
    OutlineReader reader_;
    std::vector<AlignedTurn> turns_;
    /// How many choices the latest probe made, and the most that any has.
    std::size_t latest_choices_ = 0;
    std::size_t choices_made_ = 0;
    /// Never seeded, so that a replay is repeatable.
    std::mt19937_64 random_;
};

}  // namespace

runtime::Schedule steer_by_outline(const ScheduleFile& file, const frontend::SiteTable& sites,
                                   Runner& runner, bool is_edited) {
    Rehearsal rehearsal(file, sites, runner, is_edited);
    if (!rehearsal.is_settled() && !file.schedule.turns.empty()) {
        Steering(file, sites, rehearsal).search(is_edited);
    }
    return rehearsal.best();
}

}  // namespace plait::drivers
