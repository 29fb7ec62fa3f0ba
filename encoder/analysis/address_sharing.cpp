#include "encoder/analysis/address_sharing.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace plait::encoder {

namespace {

/// A load can fail only for its address and size, so any site's access shows that this one is fine.
bool is_known_to_load(const EventGraph& graph, const Node& node, Address address) {
    const auto& operation = node.operation;
    return operation.kind == EventKind::load && !operation.hidden &&
           address % operation.size == 0 &&
           graph.locations().contains({false, address, operation.size});
}

}  // namespace

/// Guesses the values of terms. An empty set means that there are too many to say.
class Targets::Guesser {
public:
    using Values = std::vector<Bits>;

    Guesser(const EventGraph& graph, const Targets& targets) : graph_(graph), targets_(targets) {
        for (NodeId id = 1; id < graph.node_limit(); ++id) {
            for (const runtime::Edge& edge : graph[id].edges) {
                if (edge.target != 0 && !edge.arguments.empty()) {
                    incoming_[edge.target].push_back(&edge.arguments);
                }
            }
        }
    }

    const Values& values_of(TermId root, unsigned depth = 0) {
        constexpr unsigned deepest = 200;
        if (depth > deepest) {
            return unknown_;
        }
        graph_.terms().walk(
            root, [this](TermId id) { return known_.contains(id); },
            [&](TermId id) {
                Values values = compute(graph_.terms()[id], depth);
                std::ranges::sort(values);
                values.erase(std::unique(values.begin(), values.end()), values.end());
                known_[id] = values.size() <= most_values ? std::move(values) : Values{};
            });
        return known_[root];
    }

private:
    static constexpr std::size_t most_values = 1024;

    Values compute(const runtime::Term& term, unsigned depth) {
        if (term.op == Operator::constant) {
            return {term.constant};
        }
        if (term.width == 1) {
            return {0, 1};
        }
        if (term.op == Operator::variable) {
            return of_variable(term.operands[0], term.operands[1], depth);
        }
        std::vector<std::array<Bits, 3>> combinations(1);
        for (std::size_t index = 0; index < term.children().size(); ++index) {
            const Values& operand = known_[term.operands[index]];
            if (combinations.size() * operand.size() > 8 * most_values) {
                return {};
            }
            std::vector<std::array<Bits, 3>> extended;
            for (std::array<Bits, 3> combination : combinations) {
                for (const Bits value : operand) {
                    combination[index] = value;
                    extended.push_back(combination);
                }
            }
            combinations = std::move(extended);
        }
        Values values;
        for (const auto& combination : combinations) {
            values.push_back(evaluate(graph_.terms(), term, combination));
        }
        return values;
    }

    Values of_variable(NodeId id, std::uint32_t result, unsigned depth) {
        const auto& operation = graph_[id].operation;
        Values values;
        // Of a header this guesses only what its first lap begins with.
        if (operation.kind == EventKind::merge || operation.kind == EventKind::header) {
            for (const std::vector<TermId>* arguments : incoming_[id]) {
                const Values& more = values_of((*arguments)[result], depth + 1);
                values.insert(values.end(), more.begin(), more.end());
            }
        } else if (operation.size != 0) {
            for (const Address address : targets_.of(id)) {
                const runtime::Location location{operation.hidden, address, operation.size};
                const std::set<Bits>& written = graph_.locations().at(location).values;
                values.insert(values.end(), written.begin(), written.end());
                values.push_back(graph_.initial_content(location).first);
            }
        }
        return values;
    }

    const EventGraph& graph_;
    const Targets& targets_;
    const Values unknown_;
    std::unordered_map<TermId, Values> known_;
    std::unordered_map<NodeId, std::vector<const std::vector<TermId>*>> incoming_;
};

Targets::Targets(const EventGraph& graph, const std::set<NodeId>& varying) : graph_(graph) {
    if (varying.empty()) {
        return;
    }
    const auto site_of = [&graph](NodeId id) {
        return std::tuple(graph[id].site, graph[id].operation.kind, graph[id].operation.size);
    };
    std::map<decltype(site_of(0)), std::set<Address>> by_site;
    for (const NodeId id : varying) {
        by_site[site_of(id)];
    }
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        if (const auto site = by_site.find(site_of(id)); site != by_site.end()) {
            site->second.insert(graph[id].addresses.begin(), graph[id].addresses.end());
        }
    }
    Guesser guesser(graph, *this);
    for (const NodeId id : varying) {
        std::set<Address> addresses(graph[id].addresses.begin(), graph[id].addresses.end());
        const std::set<Address>& of_site = by_site[site_of(id)];
        for (const Bits value : guesser.values_of(graph[id].operation.subject)) {
            if (const auto address = static_cast<Address>(value);
                of_site.contains(address) || is_known_to_load(graph, graph[id], address)) {
                shared_ += addresses.insert(address).second;
            }
        }
        widened_[id].assign(addresses.begin(), addresses.end());
    }
}

std::span<const Address> Targets::of(NodeId node) const {
    if (const auto found = widened_.find(node); found != widened_.end()) {
        return found->second;
    }
    return {graph_[node].addresses.data(), graph_[node].addresses.size()};
}

}  // namespace plait::encoder
