#include "encoder/sat/locks_before.hpp"

#include <algorithm>

namespace plait::encoder {

namespace {

bool intersect(const std::set<CellId>& first, const std::set<CellId>& second) {
    return std::ranges::any_of(first, [&](CellId cell) { return second.contains(cell); });
}

}  // namespace

LocksBefore::LocksBefore(Formula& formula)
    : formula_(formula), by_mutex_(formula.problem.mutex_count) {
    for_each_step(formula.problem, [&](StepRef at, const Step& step) {
        if (step.kind == StepKind::lock) {
            sections_[at] = explore(at);
            by_mutex_[step.target].push_back(at);
        }
    });
    for (const std::vector<StepRef>& locks : by_mutex_) {
        for (const StepRef writer : locks) {
            const std::set<CellId>& written = sections_[writer].written;
            for (std::size_t index = 0; !written.empty() && index < locks.size(); ++index) {
                const StepRef other = locks[index];
                if (other.thread != writer.thread &&
                    (intersect(written, sections_[other].read) ||
                     intersect(written, sections_[other].written))) {
                    separate(writer, other);
                }
            }
        }
    }
}

LocksBefore::Section LocksBefore::explore(StepRef lock) const {
    const Problem& problem = formula_.problem;
    Section section;
    for (std::set<StepId> frontier{lock.step}; !frontier.empty();) {
        const StepRef at{lock.thread, frontier.extract(frontier.begin()).value()};
        const Step& step = problem[at];
        if (step.kind == StepKind::unlock && step.target == problem[lock].target) {
            section.releases.push_back(at);
            continue;
        }
        for (const Read& read : step.reads) {
            section.read.insert(read.cell);
        }
        for (const Write& write : step.writes) {
            section.written.insert(write.cell);
        }
        for (const Transfer& transfer : step.next) {
            frontier.insert(transfer.target);
        }
    }
    return section;
}

/// Any release that follows the first lock will do: the one that ends its section is no later.
void LocksBefore::require_release(StepRef first, StepRef second, Literal goes_first) {
    if (goes_first == never) {
        return;
    }
    std::vector<Literal> clause{~formula_[first].executed, ~formula_[second].executed, ~goes_first};
    for (const StepRef release : sections_[first].releases) {
        const Literal in_time =
            formula_.order.before(formula_[release].point, formula_[second].point);
        clause.push_back(formula_.gates.both(formula_[release].executed,
                                             in_time == goes_first ? always : in_time));
    }
    formula_.sat.add(clause);
}

bool LocksBefore::separate(StepRef first, StepRef second) {
    if (!separated_.insert(std::minmax(first, second)).second) {
        return false;
    }
    const Literal goes_first = formula_.order.before(formula_[first].point, formula_[second].point);
    require_release(first, second, goes_first);
    require_release(second, first, ~goes_first);
    return true;
}

Literal LocksBefore::is_locked(std::uint32_t mutex) {
    std::vector<Literal> open;
    for (const StepRef lock : by_mutex_[mutex]) {
        std::vector<Literal> conditions{formula_[lock].executed};
        for (const StepRef release : sections_[lock].releases) {
            conditions.push_back(~formula_[release].executed);
        }
        open.push_back(formula_.gates.all(std::move(conditions)));
    }
    return formula_.gates.any(std::move(open));
}

bool LocksBefore::stays_open(StepRef lock) const {
    return std::ranges::none_of(sections_.at(lock).releases, [this](StepRef release) {
        return formula_.sat.value(formula_[release].executed);
    });
}

}  // namespace plait::encoder
