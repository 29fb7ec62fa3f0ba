#include "encoder/problem/wide_inputs.hpp"

#include <algorithm>

namespace plait::encoder {

namespace {

/// The vertices are the terms, and then the cells.
using BitFlow = std::vector<std::vector<std::uint32_t>>;

void add_bit_flow(const std::vector<Step>& steps, std::uint32_t first_cell, BitFlow& flow) {
    for (const Step& step : steps) {
        for (const Read& read : step.reads) {
            flow[first_cell + read.cell].push_back(read.variable);
        }
        for (const Write& write : step.writes) {
            flow[write.value].push_back(first_cell + write.cell);
        }
        for (const Transfer& transfer : step.next) {
            for (std::size_t index = 0; index < transfer.arguments.size(); ++index) {
                flow[transfer.arguments[index]].push_back(steps[transfer.target].parameters[index]);
            }
        }
    }
}

}  // namespace

NodeId find_wide_input(const Problem& problem) {
    for (const std::vector<Step>& steps : problem.threads) {
        if (const auto step = std::ranges::find_if(steps, is_wide_input); step != steps.end()) {
            return step->node;
        }
    }
    return 0;
}

std::vector<bool> cells_with_wide_inputs(const Problem& problem) {
    if (find_wide_input(problem) == 0) {
        return std::vector<bool>(problem.cells.size());
    }
    const auto first_cell = static_cast<std::uint32_t>(problem.terms.size());
    BitFlow flow(first_cell + problem.cells.size());
    for (TermId term = 1; term < first_cell; ++term) {
        for (const TermId operand : problem.terms[term].children()) {
            if (problem.terms.width(term) > 1) {
                flow[operand].push_back(term);
            }
        }
    }
    std::vector<std::uint32_t> pending;
    for (const std::vector<Step>& steps : problem.threads) {
        add_bit_flow(steps, first_cell, flow);
        for (const Step& step : steps) {
            if (is_wide_input(step)) {
                pending.push_back(step.parameters[0]);
            }
        }
    }
    std::vector<bool> is_reached(flow.size());
    while (!pending.empty()) {
        const std::uint32_t vertex = pending.back();
        pending.pop_back();
        if (!is_reached[vertex]) {
            is_reached[vertex] = true;
            pending.insert(pending.end(), flow[vertex].begin(), flow[vertex].end());
        }
    }
    return {is_reached.begin() + first_cell, is_reached.end()};
}

}  // namespace plait::encoder
