#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "drivers/explore/exploration.hpp"

namespace plait::drivers {

struct RankStats {
    std::uint64_t states = 0;
    std::uint64_t bytes_sent = 0;
};

struct Stats {
    ExplorationStats exploration;
    double instrumenting_seconds = 0;
    double compiling_seconds = 0;
    double seconds = 0;
    /// Empty unless several ranks have shared the check.
    std::vector<RankStats> ranks;
};

/// The figures under the names that `--stats` and the JSON report give them.
inline std::vector<std::pair<std::string_view, std::uint64_t>> counts_of(const Stats& stats) {
    const ExplorationStats& search = stats.exploration;
    return {{"executions", search.executions}, {"solver_calls", search.solver_calls},
            {"searches", search.searches},     {"events", search.events},
            {"open_goals", search.open_goals}, {"variables", search.variables},
            {"clauses", search.clauses},       {"states", search.states}};
}

inline std::vector<std::pair<std::string_view, double>> times_of(const Stats& stats) {
    const ExplorationStats& search = stats.exploration;
    return {{"instrumenting_seconds", stats.instrumenting_seconds},
            {"compiling_seconds", stats.compiling_seconds},
            {"running_seconds", search.running_seconds},
            {"encoding_seconds", search.encoding_seconds},
            {"solving_seconds", search.solving_seconds},
            {"searching_seconds", search.searching_seconds},
            {"seconds", stats.seconds}};
}

}  // namespace plait::drivers
