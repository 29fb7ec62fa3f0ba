#include "encoder/sat/formula.hpp"

#include <algorithm>

#include "encoder/problem/wide_inputs.hpp"

namespace plait::encoder {

namespace {

/// The initial value of a cell, and each that a run has written to it. It may take others.
std::vector<Bits> seen_values(const EventGraph& graph, const Cell& cell) {
    using runtime::Location;
    if (cell.width == 1) {
        return {0, 1};
    }
    std::set<Bits> values{cell.initial};
    const bool hidden = cell.kind == CellKind::hidden;
    const Address reach = hidden ? 0 : sizeof(Bits) - 1;
    const auto& locations = graph.locations();
    for (auto entry = locations.lower_bound({hidden, cell.address - reach, 0});
         entry != locations.end() && entry->first <= Location{hidden, cell.address, sizeof(Bits)};
         ++entry) {
        const auto& [location, writes] = *entry;
        if (location.address + location.size > cell.address) {
            for (const Bits value :
                 cell.kind == CellKind::undefined ? writes.undefined : writes.values) {
                values.insert(value >> 8 * (cell.address - location.address) &
                              runtime::low_bits(cell.width));
            }
        }
    }
    for (const NodeId id : graph.page_changes()) {
        if (!hidden && clears(graph[id].operation.page_change) &&
            cell.address >= graph[id].addresses[0] && cell.address < graph[id].pages_end()) {
            values.insert(0);
        }
    }
    return {values.begin(), values.end()};
}

}  // namespace

Formula::Formula(const Problem& source, const Reductions& wanted, solver::SatOptions options)
    : problem(source),
      reductions(wanted),
      sat(options),
      gates(sat),
      order(sat, [this](Point first, Point second) { return is_fixed(first, second); }),
      blaster(source.terms, gates),
      steps(source.threads.size()),
      goals(source.goals.size(), never) {
    // Most of the time goes to closing proofs, where CaDiCaL's stable mode does not pay.
    sat.set_option("stabilize", 0);
    const std::vector<bool> is_wide = cells_with_wide_inputs(problem);
    for (const Cell& cell : problem.cells) {
        const bool is_narrow = reductions.narrow_values && !is_wide[cells.size()];
        const CellCode code(cell.width,
                            is_narrow ? seen_values(*problem.graph, cell) : std::vector<Bits>{});
        cells.push_back({code, code.compress(solver::constant(cell.width, cell.initial)), {}});
    }
}

Point Formula::add_point(std::uint32_t chain, Literal reached, const PointInfo& info) {
    points.push_back(info);
    return order.add_point(chain, reached);
}

bool Formula::is_fixed(Point first, Point second) const {
    const PointInfo& early = points[first];
    const PointInfo& late = points[second];
    if (early.thread == late.thread) {
        return early.in_buffer ? early.drained_by <= late.last : early.first <= late.first;
    }
    return problem.order->precedes(problem[{early.thread, early.first}].node,
                                   problem[{late.thread, late.last}].node);
}

bool Formula::is_fixed(StepRef first, StepRef second) const {
    return first.thread == second.thread
               ? first.step < second.step
               : problem.order->precedes(problem[first].node, problem[second].node);
}

Literal Formula::before(StepRef first, StepRef second) {
    if (first.thread == second.thread) {
        return first.step < second.step ? always : never;
    }
    return order.before((*this)[first].point, (*this)[second].point);
}

BitVector Formula::fresh_bits(std::size_t count) {
    BitVector bits(count);
    std::ranges::generate(bits, [this] { return sat.fresh(); });
    return bits;
}

void Formula::equate(std::vector<Literal> conditions, const BitVector& first,
                     const BitVector& second) {
    if (first == second || std::ranges::count(conditions, never) > 0) {
        return;
    }
    std::erase(conditions, always);
    std::vector<Literal>& clause = conditions;
    std::ranges::transform(clause, clause.begin(), [](Literal condition) { return ~condition; });
    if (first.size() > 1 && clause.size() > 1) {
        const Literal applies = sat.fresh();
        clause.push_back(applies);
        sat.add(clause);
        clause.assign(1, ~applies);
    }
    const std::size_t size = clause.size();
    clause.resize(size + 2);
    for (std::size_t bit = 0; bit < first.size(); ++bit) {
        for (const bool inverted : {false, true}) {
            clause[size] = inverted ? ~first[bit] : first[bit];
            clause[size + 1] = inverted ? second[bit] : ~second[bit];
            sat.add(clause);
        }
    }
}

Literal Formula::ended(ThreadId thread) const {
    const std::vector<Step>& line = problem.threads[thread];
    return !line.empty() && line.back().kind == StepKind::end ? steps[thread].back().executed
                                                              : never;
}

}  // namespace plait::encoder
