#pragma once

#include <map>
#include <vector>

#include "search/shifts/slope.hpp"

namespace plait::search {

struct Program;

/// A change of all the values that come from a counter, which no thread can notice: they are only
/// copied, added to, and compared with each other. So it maps executions to executions, and a state
/// stands for all those in which the counter is further on by some number of shifts.
///
/// An *obstacle* is a step that would notice, as one does that sets the counter to 0. Only states
/// from which no thread can come to one are shifted.
struct Shift {
    /// What a shift does to the threads of one class.
    struct OfClass {
        /// By step: whether no obstacle lies ahead, in this thread or in one that it creates.
        std::vector<bool> is_clear;
        /// By step: the live registers that it changes.
        std::map<StepId, std::vector<std::pair<Register, Slope>>> registers;
    };

    /// If not `none`, each thread of this class has its own counter, and is shifted by itself.
    std::uint32_t owner = none;
    /// A shared variable, or the register of a private cell.
    std::uint32_t counter = 0;
    /// A power of two at the counter's width.
    Slope stride;
    /// The classes and steps that add to the counter, with no obstacle ahead.
    std::vector<std::pair<std::uint32_t, StepId>> increments = {};
    std::map<SharedVariable, Slope> variables = {};
    std::vector<OfClass> classes = {};
    /// By class and instruction: the steps of the operands that `stays_in_range` must be asked
    /// about.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::array<Bits, 2>> checks = {};
};

/// The shifts of the counters that go up in a cycle. With `takes_clock` they may have checks.
/// Needs the live registers and the stages.
std::vector<Shift> find_shifts(const Program& program, bool takes_clock);

/// A check has failed: the program can tell what time it is.
struct ClockMatters : SearchFailure {};

}  // namespace plait::search
