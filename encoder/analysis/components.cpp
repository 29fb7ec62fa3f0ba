#include "encoder/analysis/components.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace plait::encoder {

std::vector<std::uint32_t> strong_components(const Successors& successors) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (std::uint32_t vertex = 0; vertex < successors.size(); ++vertex) {
        for (const std::uint32_t successor : successors[vertex]) {
            edges.emplace_back(vertex, successor);
        }
    }
    using Graph =
        boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                           boost::no_property, std::uint32_t>;
    const Graph graph(boost::edges_are_sorted, edges.begin(), edges.end(),
                      static_cast<std::uint32_t>(successors.size()));
    std::vector<std::uint32_t> components(successors.size());
    boost::strong_components(graph, boost::make_iterator_property_map(
                                        components.begin(), get(boost::vertex_index, graph)));
    return components;
}

}  // namespace plait::encoder
