#pragma once

#include <map>
#include <string>
#include <vector>

#include "drivers/findings/trace_names.hpp"
#include "drivers/findings/wrappers.hpp"
#include "frontend/operands.hpp"

namespace plait::drivers {

/// A struct or an array in memory that has no declared type for it: a heap block, or an arena.
struct Instance {
    runtime::Address address = 0;
    /// Of the instance, or of its elements.
    const frontend::Shape* shape = nullptr;
    /// Then it fills its block.
    bool is_array = false;
    /// How often the source reached it by each local variable.
    std::map<std::string, unsigned> variables = {};
    /// What the report calls a pointer to it; empty until it has been named.
    std::string name = {};
    /// It is the inside of an opaque struct, and `name` is the address of that.
    bool is_overlay = false;
};

/// By the address of their object, and the largest first. None is a part of another.
using Instances = std::map<runtime::Address, std::vector<Instance>>;

/// What the types of a run's allocations, accesses, arguments and pointers tell.
Instances instances_of(const TraceNames& names, const Wrappers& wrappers);

/// Whether the event loads, stores or updates a whole pointer in the user's code.
bool moves_pointer(const TraceNames& names, const runtime::EventRecord& event);

}  // namespace plait::drivers
