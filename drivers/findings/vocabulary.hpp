#pragma once

#include "drivers/findings/memory_names.hpp"
#include "drivers/findings/trace_names.hpp"
#include "drivers/findings/wrappers.hpp"

namespace plait::drivers {

/// All the names in which one failing run is told. Making it reads the whole trace several times.
struct Vocabulary {
    explicit Vocabulary(const TraceNames& trace_names)
        : names(trace_names), wrappers(names), memory(names, wrappers) {}
    Vocabulary(const Vocabulary&) = delete;
    Vocabulary& operator=(const Vocabulary&) = delete;

    const TraceNames& names;
    Wrappers wrappers;
    MemoryNames memory;
};

}  // namespace plait::drivers
