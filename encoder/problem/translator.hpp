#pragma once

#include <vector>

#include "encoder/types.hpp"

namespace plait::encoder {

/// Turns the graph's terms into the problem's, in which folded results have taken the place of
/// their variables.
class Translator {
public:
    Translator(const EventGraph& graph, Terms& terms);

    /// Says what the results of a node are.
    void define(NodeId node, std::vector<TermId> results) { results_[node] = std::move(results); }
    TermId operator()(TermId term);
    /// For a term that uses results of `node` which hold for one of its addresses only.
    TermId assuming(NodeId node, TermId result, TermId term);

private:
    const Terms& source_;
    Terms& terms_;
    std::vector<std::vector<TermId>> results_;
    std::vector<TermId> translated_;
    /// What the latest call translated.
    std::vector<TermId> latest_;
};

}  // namespace plait::encoder
