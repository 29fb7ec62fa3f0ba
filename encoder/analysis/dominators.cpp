#include "encoder/analysis/dominators.hpp"

#include <algorithm>

namespace plait::encoder {

Dominators::Dominators(const std::vector<Few<std::uint32_t, 2>>& successors)
    : immediate_(successors.size(), none),
      bypass_(successors.size(), none),
      entry_(successors.size(), 0),
      descendants_(successors.size(), 1) {
    const auto size = static_cast<std::uint32_t>(successors.size());
    struct Jump {
        std::uint32_t from;
        std::uint32_t to;
    };
    std::vector<Jump> jumps;
    for (std::uint32_t vertex = 0; vertex < size; ++vertex) {
        while (!jumps.empty() && jumps.back().to <= vertex) {
            jumps.pop_back();
        }
        bypass_[vertex] = jumps.empty() ? none : jumps.back().from;
        for (const std::uint32_t successor : successors[vertex]) {
            jumps.push_back({vertex, successor});
            std::uint32_t& common = immediate_[successor];
            std::uint32_t other = vertex;
            for (common = std::min(common, vertex); common != other;) {
                std::uint32_t& later = common > other ? common : other;
                later = immediate_[later];
            }
        }
    }
    for (std::uint32_t vertex = size; vertex-- > 1;) {
        descendants_[immediate_[vertex]] += descendants_[vertex];
    }
    std::vector<std::uint32_t> used(size, 1);
    for (std::uint32_t vertex = 1; vertex < size; ++vertex) {
        const std::uint32_t parent = immediate_[vertex];
        entry_[vertex] = entry_[parent] + used[parent];
        used[parent] += descendants_[vertex];
    }
}

}  // namespace plait::encoder
