#pragma once

#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// A shared variable; or, with an owner, the register of one of its private cells.
struct Home {
    ClassId owner = none;
    std::uint32_t index = none;

    auto operator<=>(const Home&) const = default;
};

inline CellId cell_at(const Program& program, Home home) {
    return home.owner == none ? home.index
                              : program.classes[home.owner].private_cells[home.index - 1];
}

/// A step in a cycle that adds a constant to a cell.
struct Increment {
    Home counter;
    /// The lowest bit of the constant.
    Bits unit = 0;
    unsigned width = 0;
    ClassId class_id = 0;
    StepId step = 0;
};

/// A guess at what is counted. A wrong one only finds no shift.
struct Counters {
    explicit Counters(const Program& program);

    std::vector<Increment> increments;
    /// By class and register: the cell that it was read from, give or take a constant.
    std::vector<std::vector<Home>> origins;
    /// By shared variable.
    std::vector<bool> is_written;
};

}  // namespace plait::search
