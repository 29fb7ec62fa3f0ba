#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "encoder/problem/problem.hpp"
#include "tests/runtime/graph/trace_builder.hpp"

namespace plait::encoder {

/// Writes a problem by hand, step after step. Each step gets an event of its own in a graph that
/// has only what the static order needs.
class ProblemSketch {
public:
    using Body = std::function<void()>;

    static constexpr unsigned width = 4;
    /// Both start as 0.
    static constexpr CellId x = 0;
    static constexpr CellId y = 1;

    explicit ProblemSketch(runtime::MemoryModel model = runtime::MemoryModel::sc) {
        problem_.settings.model = model;
        problem_.cells = {{.width = width, .address = runtime::TraceBuilder::x},
                          {.width = width, .address = runtime::TraceBuilder::y}};
    }

    Terms& terms() { return problem_.terms; }
    TermId number(Bits value) { return terms().constant(width, value); }
    TermId is(TermId term, Bits value) { return terms().with(Operator::equal, term, value); }

    /// The step goes on to the next one, unless it is a last one or has its transfers.
    StepRef add(Step step) {
        std::vector<Step>& steps = problem_.threads[thread_];
        const auto id = static_cast<StepId>(steps.size());
        if (step.next.empty() && !is_sink(step.kind) && step.kind != StepKind::end) {
            step.next = {{0, id + 1}};
        }
        step.transaction = id == 0 ? 0 : steps.back().transaction + (is_visible(step.kind) ? 1 : 0);
        steps.push_back(std::move(step));
        return {thread_, id};
    }

    TermId load(CellId cell) {
        const TermId value = problem_.fresh_variable(width);
        add({.reads = {{cell, value}}});
        return value;
    }

    StepRef store(CellId cell, TermId value) {
        return add({.writes = {{cell, value}}, .buffered = buffers()});
    }

    TermId fetch_add(CellId cell, Bits addend) {
        const TermId value = problem_.fresh_variable(width);
        add({.reads = {{cell, value}},
             .writes = {{cell, terms().with(Operator::add, value, addend)}},
             .drains = buffers()});
        return value;
    }

    void fence() { add({.drains = buffers()}); }

    void await(CellId cell, Bits wanted) {
        const TermId value = problem_.fresh_variable(width);
        add({.reads = {{cell, value}}, .enabled = is(value, wanted)});
    }

    TermId choose(std::uint32_t alternatives) {
        const TermId value = problem_.fresh_variable(width);
        add({.kind = StepKind::choice, .target = alternatives, .parameters = {value}});
        return value;
    }

    /// `if (condition) arm();`, and then a merge whose parameter tells whether the arm was taken.
    TermId when(TermId condition, const Body& arm) {
        const StepId branch = add({.kind = StepKind::branch, .selector = condition}).step;
        arm();
        const TermId taken = problem_.fresh_variable(1);
        const StepId merge = add({.kind = StepKind::merge, .parameters = {taken}}).step;
        std::vector<Step>& steps = problem_.threads[thread_];
        for (Transfer& transfer : steps[merge - 1].next) {
            transfer.arguments = {Terms::yes};
        }
        steps[branch].next[0].value = 1;
        steps[branch].next.push_back({0, merge, {Terms::no}});
        return taken;
    }

    GoalId goal_if(TermId condition, GoalKind kind = GoalKind::branch) {
        const GoalId goal = problem_.add_goal({kind});
        when(condition, [&] { add({.kind = StepKind::goal, .target = goal}); });
        return goal;
    }

    /// The goal is about the sides' steps, which must have been added.
    GoalId add_race(const std::vector<RaceGoal::Side>& sides) {
        for (const RaceGoal::Side& side : sides) {
            problem_.threads[side.step.thread][side.step.step].may_race = true;
        }
        return problem_.races.emplace_back(RaceGoal{problem_.add_goal({GoalKind::race}), sides})
            .goal;
    }

    void create(ThreadId child) {
        add({.kind = StepKind::create, .target = child, .drains = buffers()});
    }
    void join(ThreadId child) {
        add({.kind = StepKind::join, .target = child, .drains = buffers()});
    }

    /// Adds the next thread. The first is main.
    void add_thread(const Body& body) {
        thread_ = static_cast<ThreadId>(problem_.threads.size());
        problem_.threads.emplace_back();
        add({.kind = StepKind::start});
        body();
        add({.kind = StepKind::end, .drains = buffers()});
    }

    /// Adds a main thread that creates the others, joins them, and then does `last`.
    void add_threads(const std::vector<Body>& children, const Body& last = [] {}) {
        add_thread([&] {
            for (ThreadId child = 1; child <= children.size(); ++child) {
                create(child);
            }
            for (ThreadId child = 1; child <= children.size(); ++child) {
                join(child);
            }
            last();
        });
        for (const Body& child : children) {
            add_thread(child);
        }
    }

    /// The problem lives as long as the sketch.
    Problem& finish() {
        runtime::TraceBuilder run;
        NodeId node = 0;
        for (ThreadId thread = 0; thread < problem_.threads.size(); ++thread) {
            for (Step& step : problem_.threads[thread]) {
                step.node = ++node;
                switch (step.kind) {
                    case StepKind::start: run.begin(thread); break;
                    case StepKind::end: run.end(); break;
                    case StepKind::create: run.create(node, step.target); break;
                    case StepKind::join: run.join(node, step.target); break;
                    default: run.pass(node);
                }
            }
        }
        graph_->merge(run.trace());
        problem_.graph = graph_.get();
        problem_.layout = std::make_shared<const Layout>(*graph_);
        problem_.order = std::make_shared<const StaticOrder>(*graph_, *problem_.layout, true);
        return problem_;
    }

private:
    bool buffers() const { return has_store_buffers(problem_.settings.model); }

    std::unique_ptr<EventGraph> graph_ = std::make_unique<EventGraph>();
    Problem problem_{};
    ThreadId thread_ = 0;
};

}  // namespace plait::encoder
