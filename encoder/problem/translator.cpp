#include "encoder/problem/translator.hpp"

#include <stdexcept>

namespace plait::encoder {

Translator::Translator(const EventGraph& graph, Terms& terms)
    : source_(graph.terms()),
      terms_(terms),
      results_(graph.node_limit()),
      translated_(graph.terms().size()) {}

TermId Translator::operator()(TermId term) {
    latest_.clear();
    if (term == 0) {
        return 0;
    }
    source_.walk(
        term, [this](TermId id) { return translated_[id] != 0; },
        [this](TermId id) {
            const runtime::Term& source = source_[id];
            const auto& [first, second, third] = source.operands;
            if (source.op == Operator::constant) {
                translated_[id] = terms_.constant(source.width, source.constant);
            } else if (source.op != Operator::variable) {
                translated_[id] =
                    terms_.make(source.op, source.width,
                                {translated_[first], translated_[second], translated_[third]});
            } else if (second < results_[first].size()) {
                translated_[id] = results_[first][second];
            } else {
                throw std::logic_error("a term uses the result of an event that has not happened");
            }
            latest_.push_back(id);
        });
    return translated_[term];
}

TermId Translator::assuming(NodeId node, TermId result, TermId term) {
    define(node, {result});
    const TermId translation = (*this)(term);
    for (const TermId id : latest_) {
        translated_[id] = 0;
    }
    return translation;
}

}  // namespace plait::encoder
