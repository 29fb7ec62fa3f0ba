#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "encoder/problem/problem.hpp"
#include "search/types.hpp"

namespace plait::search {

/// What the weak locations of a problem held before their latest stores, while a witness is made.
class OldValues {
public:
    using Memory = std::unordered_map<CellId, Bits>;

    OldValues(const Problem& problem, Memory& memory)
        : memory_(memory), cells_(problem.locations.size()), old_(problem.locations.size()) {
        for (CellId cell = 0; cell < problem.cells.size(); ++cell) {
            if (problem.cells[cell].location != none) {
                cells_[problem.cells[cell].location].push_back(cell);
                memory[cell] = problem.cells[cell].initial;
            }
        }
    }

    /// Puts the store that an access acts on into memory. False if there is none so old.
    bool pick(std::uint32_t location, std::uint32_t lag) {
        if (lag > old_[location].size()) {
            return false;
        }
        kept_.clear();
        for (const CellId cell : cells_[location]) {
            kept_.push_back(memory_[cell]);
            memory_[cell] =
                lag != 0 ? (old_[location].end() - lag)->at(kept_.size() - 1) : kept_.back();
        }
        return true;
    }

    /// Ends that access. Memory has the latest store again.
    void settle(std::uint32_t location, std::uint32_t lag, bool has_written) {
        for (std::size_t index = 0; lag != 0 && index < kept_.size(); ++index) {
            std::swap(memory_[cells_[location][index]], kept_[index]);
        }
        if (has_written) {
            old_[location].insert(old_[location].end() - (lag != 0 ? lag - 1 : 0), kept_);
        }
    }

    void forget(std::uint32_t location) { old_[location].clear(); }

private:
    Memory& memory_;
    /// By location.
    std::vector<std::vector<CellId>> cells_;
    std::vector<std::vector<std::vector<Bits>>> old_;
    std::vector<Bits> kept_;
};

}  // namespace plait::search
