#pragma once

#include "encoder/problem/problem.hpp"
#include "encoder/reductions.hpp"

namespace plait::encoder {

struct Lessons;

/// Makes a problem of a graph, each time that it has grown.
class ProblemBuilder {
public:
    ProblemBuilder(const EventGraph& graph, const runtime::Settings& settings,
                   const Reductions& reductions);
    ~ProblemBuilder();

    /// Later problems have no goals for races.
    void ignore_races() { settings_.races = false; }

    /// The problem refers to the graph, and stays valid as that grows.
    Problem build();

private:
    const EventGraph& graph_;
    runtime::Settings settings_;
    Reductions reductions_;
    std::unique_ptr<Lessons> lessons_;
};

/// The goals that the problem's steps can still reach.
std::vector<GoalId> open_goals(const Problem& problem);

}  // namespace plait::encoder
