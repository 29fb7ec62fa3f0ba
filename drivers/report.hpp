#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/finding.hpp"
#include "drivers/stats.hpp"
#include "runtime/schedule.hpp"

namespace plait::drivers {

/// Each value is the exit status.
enum class Verdict : std::uint8_t { verified, violation, refused, incomplete, error };

/// All that a command has found out.
struct Report {
    Verdict verdict = Verdict::error;
    /// Why it is refused, incomplete or an error, and the places that this names.
    std::string reason;
    std::vector<Location> locations;
    std::vector<Finding> violations;
    /// The verdict is about one run, not all of them.
    bool replay = false;
    runtime::Settings settings;
    std::vector<std::string> stand_ins;
    std::vector<std::string> notes;
    /// What compilers printed.
    std::string diagnostics;
    /// What the program printed in the run that is reported.
    std::string output;
    /// What it printed in each run, if that was asked for.
    std::set<std::string> outputs;
    Stats stats;

    void conclude(Verdict new_verdict, std::string new_reason) {
        verdict = new_verdict;
        reason = std::move(new_reason);
    }
};

constexpr std::string_view name_of(Verdict verdict) {
    constexpr std::array names{"verified", "violation", "refused", "incomplete", "error"};
    return names.at(static_cast<std::size_t>(verdict));
}

inline constexpr std::array memory_models{runtime::MemoryModel::sc, runtime::MemoryModel::tso};

constexpr std::string_view name_of(runtime::MemoryModel model) {
    return model == runtime::MemoryModel::sc ? "sc" : "tso";
}

struct TextStyle {
    bool colour = false;
    bool stats = false;
};

/// Safe to show on a terminal. Leaves out `diagnostics`.
std::string render_text(const Report& report, const TextStyle& style);
std::string render_json(const Report& report);

}  // namespace plait::drivers
