#include <algorithm>

#include "encoder/sat/formula.hpp"

/// x86-TSO. A thread that buffers stores has a second chain, with a point for each of its writes to
/// a buffered cell. A buffered store's point follows its issue, and may stay beyond the cut. A step
/// that drains comes after the points so far; if it writes too, its own point comes before the
/// thread goes on. Loads stay in the first chain, so they can overtake the stores.
namespace plait::encoder {

namespace {

class BufferEncoder {
public:
    BufferEncoder(Formula& formula, ThreadId thread)
        : formula_(formula),
          thread_(thread),
          steps_(formula.problem.threads[thread]),
          literals_(formula.steps[thread]),
          buffered_cells_(formula.cells.size()) {}

    void run() {
        for (const Step& step : steps_) {
            for (const Write& write : step.writes) {
                buffered_cells_[write.cell] = buffered_cells_[write.cell] || step.buffered;
            }
        }
        for (StepId id = 0; id < steps_.size(); ++id) {
            const Step& step = steps_[id];
            if (step.drains && latest_ != none) {
                drain(id);
            }
            if (std::ranges::any_of(
                    step.writes, [&](const Write& write) { return buffered_cells_[write.cell]; })) {
                add_commit(id);
            }
        }
    }

private:
    void drain(StepId id) {
        const StepLiterals& literals = literals_[id];
        // The alternatives of one access share a point.
        const bool shares = steps_[formula_.points[latest_].first].node == steps_[id].node;
        const Point last = shares ? previous_ : latest_;
        if (last == none) {
            return;
        }
        formula_.sat.add({~literals.executed, formula_.order.reached(last)});
        formula_.order.link(last, literals.point,
                            literals.on_path == always ? always : literals.executed);
        if (literals.on_path == always) {
            for (const Point point : std::exchange(undrained_, {})) {
                formula_.points[point].drained_by = id;
            }
        }
    }

    void add_commit(StepId id) {
        StepLiterals& literals = literals_[id];
        solver::Order& order = formula_.order;
        if (latest_ == none || steps_[formula_.points[latest_].first].node != steps_[id].node) {
            const Literal reached = formula_.sat.fresh();
            formula_.sat.add({~reached, order.reached(literals.point)});
            if (latest_ == none) {
                chain_ = order.add_chain();
            } else {
                formula_.sat.add({~reached, order.reached(latest_)});
            }
            previous_ = std::exchange(latest_,
                                      formula_.add_point(chain_, reached, {thread_, id, id, true}));
            undrained_.push_back(latest_);
            order.link(literals.point, latest_, always);
        }
        formula_.points[latest_].last = id;
        literals.effect = latest_;
        if (!steps_[id].buffered) {
            formula_.sat.add({~literals.executed, order.reached(latest_)});
            if (const Point next = literals.point + 1; next <= literals_.back().point) {
                order.link(latest_, next, literals.executed);
            }
        }
    }

    Formula& formula_;
    ThreadId thread_;
    const std::vector<Step>& steps_;
    std::vector<StepLiterals>& literals_;
    std::vector<bool> buffered_cells_;
    std::uint32_t chain_ = 0;
    Point latest_ = none;
    Point previous_ = none;
    std::vector<Point> undrained_;
};

}  // namespace

void encode_store_buffers(Formula& formula) {
    for (ThreadId thread = 0; thread < formula.problem.threads.size(); ++thread) {
        BufferEncoder(formula, thread).run();
    }
    for (CellState& cell : formula.cells) {
        for (CellAccess& access : cell.accesses) {
            access.point = formula[access.step].effect;
            if (access.writes && formula.points[access.point].in_buffer) {
                access.committed =
                    formula.gates.both(access.issued, formula.order.reached(access.point));
            }
        }
    }
}

}  // namespace plait::encoder
