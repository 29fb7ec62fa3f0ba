#include "encoder/prover.hpp"
#include "encoder/weak/fewer_lags.hpp"

namespace plait::encoder {

namespace {

class Route {
public:
    explicit Route(const Problem& problem) : problem_(problem), latest_(problem.threads.size()) {}

    void add(const Move& move) {
        const Step& step = problem_[move.step];
        if (move.commits) {
            add_commit(step.node);
        } else if (is_visible(step.kind)) {
            add_visible(step, move);
        } else if (!step.representatives.empty()) {
            expect(step.node, step.representatives[static_cast<std::size_t>(move.values[0])],
                   ~Bits{0});
        } else if (step.mirrors_event) {
            expect(step.node, move.values[0], ~Bits{0});
        } else if (step.kind == StepKind::stutter) {
            expect(step.node, 0, 1);
        } else if (step.kind == StepKind::back_edge) {
            expect(step.node, 0, 1);
            latest_[move.step.thread] = {};
        } else if (step.kind == StepKind::goal) {
            add_goal(problem_.goals[step.target]);
        }
    }

    std::vector<runtime::Waypoint> finish() {
        // What an access to a new address does is unknown, so nothing may be predicted after it.
        if (unknown_access_ != 0) {
            expect(unknown_access_, 0, 0);
            waypoints_[latest_[node_of(unknown_access_).thread].waypoint].is_unknown = true;
        }
        return std::move(waypoints_);
    }

private:
    struct Latest {
        NodeId node = 0;
        std::size_t waypoint = 0;
    };

    const Node& node_of(NodeId id) const { return (*problem_.graph)[id]; }

    void expect(NodeId node, Bits value, Bits mask) {
        const ThreadId thread = node_of(node).thread;
        if (latest_[thread].node != node) {
            latest_[thread] = {node, waypoints_.size()};
            waypoints_.push_back({{thread, false}, problem_.graph->key_of(node)});
        }
        runtime::Waypoint& waypoint = waypoints_[latest_[thread].waypoint];
        waypoint.value |= value;
        waypoint.mask |= mask;
    }

    void add_commit(NodeId node) {
        waypoints_.push_back({{node_of(node).thread, true}, problem_.graph->key_of(node)});
    }

    void add_visible(const Step& step, const Move& move) {
        expect(step.node, 0, 0);
        waypoints_[latest_[move.step.thread].waypoint].issues |= step.buffered;
        waypoints_[latest_[move.step.thread].waypoint].lag |= move.lag;
        for (std::size_t index = 0; index < move.values.size(); ++index) {
            if (const Read& read = step.reads[index]; read.first_bit != none) {
                expect(step.node, move.values[index] << read.first_bit,
                       runtime::low_bits(problem_.cells[read.cell].width) << read.first_bit);
            }
        }
    }

    void add_goal(const Goal& goal) {
        if (goal.kind == GoalKind::address) {
            unknown_access_ = goal.node;
        } else if (goal.kind == GoalKind::branch && goal.direction != 0) {
            expect(goal.node, goal.direction, ~Bits{0});
        } else {
            expect(goal.node, 0, 0);
        }
    }

    const Problem& problem_;
    std::vector<runtime::Waypoint> waypoints_;
    /// Per thread. Several steps of one node are one event.
    std::vector<Latest> latest_;
    NodeId unknown_access_ = 0;
};

}  // namespace

std::vector<runtime::Waypoint> waypoints_of(const Problem& problem, const Witness& witness) {
    Route route(problem);
    for (const Move& move : with_fewer_lags(problem, witness)) {
        route.add(move);
    }
    return route.finish();
}

}  // namespace plait::encoder
