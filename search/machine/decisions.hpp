#pragma once

#include <cstdint>
#include <vector>

namespace plait::search {

/// Takes code that makes choices through all its ways, one run for each, in depth-first order.
class Decisions {
public:
    /// Begins a run.
    void rewind() { made_ = 0; }
    /// This run's next choice, among `count` alternatives.
    std::uint32_t decide(std::uint32_t count) {
        if (made_ == stack_.size()) {
            stack_.push_back({0, count});
        }
        return stack_[made_++].taken;
    }
    /// Moves on to the next way; false, and ready for other code, after the last.
    bool advance() {
        while (!stack_.empty() && ++stack_.back().taken == stack_.back().count) {
            stack_.pop_back();
        }
        return !stack_.empty();
    }
    /// Skips the ways that are left.
    void clear() { stack_.clear(); }

private:
    struct Decision {
        std::uint32_t taken;
        std::uint32_t count;
    };

    std::vector<Decision> stack_;
    std::size_t made_ = 0;
};

}  // namespace plait::search
