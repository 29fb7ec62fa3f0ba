#include "encoder/problem/build.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "encoder/problem/input_classes.hpp"
#include "encoder/problem/lowering.hpp"
#include "encoder/problem/races.hpp"
#include "encoder/problem/slicing.hpp"
#include "encoder/problem/transactions.hpp"
#include "encoder/problem/validator.hpp"
#include "encoder/problem/value_sets.hpp"
#include "encoder/weak/weak_locations.hpp"

namespace plait::encoder {

namespace {

/// Both provers trust the problem, so their agreement would not show a fault in it.
void check_after(std::string_view pass, const Problem& problem) {
    static const bool is_wanted = std::getenv("PLAIT_VALIDATE") != nullptr;
    if (const std::optional<std::string> flaw = is_wanted ? find_flaw(problem) : std::nullopt) {
        throw std::logic_error("the problem is invalid after " + std::string(pass) + ": " + *flaw);
    }
}

/// Those of the reductions that are asked for which hold under the model.
Reductions sound_under(runtime::MemoryModel model, Reductions reductions) {
    reductions.transactions &= !has_store_buffers(model);
    reductions.folding &= synchronisation_publishes_writes(model);
    reductions.locks_before &= synchronisation_publishes_writes(model);
    return reductions;
}

/// Threads that are stuck are in a livelock if one of them spins, and otherwise in a deadlock.
void add_deadlock_goal(Problem& problem) {
    const runtime::Settings& settings = problem.settings;
    if (!settings.deadlocks) {
        bool may_spin = false;
        for (std::vector<Step>& steps : problem.threads) {
            for (Step& step : steps) {
                step.known_wait = !is_spin(problem, step);
                may_spin |= !step.known_wait;
            }
        }
        if (!may_spin || !settings.livelocks) {
            return;
        }
    }
    const std::vector<bool> stays_locked = may_stay_locked(problem);
    const auto may_wait_for_good = [&](const Step& step) {
        return (goes_round(step) && (settings.livelocks || !is_spin(problem, step))) ||
               step.enabled != Terms::yes ||
               (step.kind == StepKind::lock && stays_locked[step.target]);
    };
    const auto has_wait = [&](const std::vector<Step>& steps) {
        return std::ranges::any_of(steps, may_wait_for_good);
    };
    if (!problem.order->never_blocks() || std::ranges::any_of(problem.threads, has_wait)) {
        problem.deadlock = problem.add_goal({GoalKind::deadlock});
    }
}

/// Beside a thread that has stopped, nothing counts as stuck.
void stop_at_stutters(Problem& problem) {
    for (std::vector<Step>& steps : problem.threads) {
        for (Step& step : steps) {
            if (step.kind == StepKind::stutter && is_spin(problem, step)) {
                step = {.kind = StepKind::stop, .node = step.node};
            }
        }
    }
}

void add_cells(Problem& problem, const MemoryMap& memory) {
    for (CellId id = 0; id < memory.size(); ++id) {
        const MappedCell& cell = memory[id];
        problem.cells.push_back({.kind = cell.kind,
                                 .width = cell.width,
                                 .initial = cell.initial,
                                 .address = cell.address,
                                 .birth = cell.object != nullptr ? cell.object->birth : 0,
                                 .origin = id});
    }
}

/// Notes the iterations around accesses that race detection may select. True if one that can
/// stutter is new.
bool learn_selectable(const Problem& problem, const std::vector<NodeId>& accesses,
                      Lessons& lessons) {
    if (problem.has_cycles) {
        return false;
    }
    const EventGraph& graph = *problem.graph;
    std::set<ContextId> fresh;
    for (const NodeId access : accesses) {
        for (ContextId context = graph[access].context;
             context != 0 && lessons.selecting.insert(context).second;
             context = graph.context(context).parent) {
            fresh.insert(context);
        }
    }
    return std::ranges::any_of(problem.threads, [&](const std::vector<Step>& steps) {
        return std::ranges::any_of(steps, [&](const Step& step) {
            return step.kind == StepKind::stutter && fresh.contains(graph[step.node].context);
        });
    });
}

void finish(Problem& problem, const Reductions& reductions) {
    add_deadlock_goal(problem);
    if (problem.deadlock != none && !problem.settings.livelocks) {
        stop_at_stutters(problem);
    }
    check_after("adding goals", problem);
    if (reductions.slicing) {
        slice(problem);
        check_after("slicing", problem);
        // Value sets count on each store being made at most once.
        if (reductions.value_sets && !problem.has_cycles && cut_off_impossible_goals(problem)) {
            check_after("value sets", problem);
            slice(problem);
            check_after("slicing again", problem);
        }
    }
    if (reductions.input_classes) {
        choose_among_classes(problem);
        check_after("input classes", problem);
    }
    assign_transactions(problem, reductions.transactions);
    check_after("transactions", problem);
}

}  // namespace

ProblemBuilder::ProblemBuilder(const EventGraph& graph, const runtime::Settings& settings,
                               const Reductions& reductions)
    : graph_(graph),
      settings_(settings),
      reductions_(sound_under(settings.model, reductions)),
      lessons_(std::make_unique<Lessons>()) {}

ProblemBuilder::~ProblemBuilder() = default;

Problem ProblemBuilder::build() {
    const auto layout = std::make_shared<const Layout>(graph_);
    const auto order =
        std::make_shared<const StaticOrder>(graph_, *layout, reductions_.same_barrier_round);
    const Stretches stretches(graph_, *layout,
                              reductions_.stretches && settings_.ends_at_first_race());
    const std::set<NodeId> no_nodes;
    const std::set<NodeId>& sharing = reductions_.address_sharing ? lessons_->varying : no_nodes;
    const auto current_targets = [&] { return std::make_unique<Targets>(graph_, sharing); };
    // Folding needs to know the addresses, and decides which of them vary. So start from what runs
    // have shown, and lower again if that was too narrow a view.
    for (auto targets = current_targets();;) {
        Problem problem{.graph = &graph_, .layout = layout, .order = order, .settings = settings_};
        problem.has_cycles = !graph_.back_edges().empty();
        // Only a race could show a draft to another thread.
        problem.spares_drafts =
            reductions_.drafts && settings_.ends_at_first_race() && !problem.has_cycles;
        MemoryMap memory(graph_, *layout, *targets, stretches);
        const std::size_t varying = lessons_->varying.size();
        const std::size_t abandoned = lessons_->abandoned.size();
        Lowering(problem, reductions_, *targets, memory, *lessons_).run();
        if (lessons_->varying.size() != varying) {
            if (auto wider = current_targets(); wider->shared() > targets->shared()) {
                targets = std::move(wider);
                continue;
            }
            // More objects may be lent now.
            if (problem.has_cycles) {
                continue;
            }
        }
        add_cells(problem, memory);
        if (settings_.races) {
            mark_tolerated(problem, memory);
        }
        if (keeps_old_stores(settings_.model)) {
            const std::size_t changing = lessons_->changing.size();
            lessons_->changing.merge(add_weak_locations(problem, memory, reductions_));
            if (lessons_->changing.size() != changing) {
                continue;
            }
        }
        check_after("lowering", problem);
        if (lessons_->abandoned.size() == abandoned &&
            !(settings_.races &&
              learn_selectable(problem, add_race_goals(problem, memory), *lessons_))) {
            finish(problem, reductions_);
            return problem;
        }
    }
}

std::vector<GoalId> open_goals(const Problem& problem) {
    std::vector<GoalId> goals;
    for (const std::vector<Step>& steps : problem.threads) {
        for (const Step& step : steps) {
            if (step.kind == StepKind::goal) {
                goals.push_back(step.target);
            }
        }
    }
    for (const RaceGoal& race : problem.races) {
        goals.push_back(race.goal);
    }
    if (problem.deadlock != none) {
        goals.push_back(problem.deadlock);
    }
    return goals;
}

}  // namespace plait::encoder
