#include "encoder/analysis/components.hpp"

namespace plait::encoder {

/// Tarjan's algorithm, without recursion: a path can be as long as the program.
std::vector<std::uint32_t> strong_components(const Successors& successors) {
    struct Visit {
        std::uint32_t vertex;
        std::uint32_t index;
        std::uint32_t edges_tried = 0;
    };
    std::vector<std::uint32_t> component(successors.size(), none);
    std::vector<std::uint32_t> low(successors.size(), none);
    std::vector<std::uint32_t> open;
    std::vector<Visit> path;
    std::uint32_t visited = 0;
    std::uint32_t closed = 0;
    const auto enter = [&](std::uint32_t vertex) {
        low[vertex] = visited++;
        path.push_back({vertex, low[vertex]});
        open.push_back(vertex);
    };
    for (std::uint32_t root = 0; root < successors.size(); ++root) {
        if (low[root] == none) {
            enter(root);
        }
        while (!path.empty()) {
            auto& [vertex, index, edges_tried] = path.back();
            if (edges_tried < successors[vertex].size()) {
                const std::uint32_t next = successors[vertex][edges_tried];
                if (low[next] == none) {
                    enter(next);
                    continue;
                }
                low[vertex] = std::min(low[vertex], component[next] == none ? low[next] : none);
                ++edges_tried;
                continue;
            }
            if (low[vertex] == index) {
                for (; component[vertex] == none; open.pop_back()) {
                    component[open.back()] = closed;
                }
                ++closed;
            }
            path.pop_back();
        }
    }
    return component;
}

}  // namespace plait::encoder
