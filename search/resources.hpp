#pragma once

#include <cstddef>

namespace plait::search {

class Team;

/// What the searches of one problem may use.
struct Resources {
    /// In each process.
    unsigned jobs = 1;
    std::size_t bytes = ~std::size_t{0};
    /// Null if there is one process.
    Team* team = nullptr;
};

}  // namespace plait::search
