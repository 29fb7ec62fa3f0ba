#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/findings/finding.hpp"
#include "drivers/report/coverage.hpp"
#include "drivers/report/stats.hpp"
#include "runtime/protocol/schedule.hpp"

namespace plait::drivers {

/// Each value is the exit status.
enum class Verdict : std::uint8_t { verified, violation, refused, incomplete, error };

/// The files that an outside checker needs.
struct Certificate {
    std::string formula;
    std::string proof;
    /// No goal was left for the solver, so they say nothing about the program.
    bool trivial = false;
};

/// All that a command has found out.
struct Report {
    Verdict verdict = Verdict::error;
    /// Why it is refused, incomplete or an error, and the places that this names.
    std::string reason;
    std::vector<Location> locations;
    std::vector<Finding> violations;
    /// The search went on after the first violation; and why it ended before it was done, if it
    /// did.
    bool kept_going = false;
    std::string cut_short;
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
    /// These four are there only if they were asked for.
    std::optional<Coverage> coverage;
    std::optional<std::string> event_graph;
    std::optional<std::string> closing_formula;
    std::optional<Certificate> certificate;
    /// Where the coverage has been written.
    std::vector<std::string> coverage_files;

    /// Whether the runs stand for all schedules.
    bool is_proof() const { return verdict == Verdict::verified && !replay; }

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

constexpr std::string_view long_name_of(runtime::MemoryModel model) {
    return model == runtime::MemoryModel::sc ? "sequential consistency" : "x86 TSO";
}

/// For a report that kept going: how many violations it has, and whether there may be more.
std::string tally_of(const Report& report);

struct TextStyle {
    bool colour = false;
    bool stats = false;
};

/// Safe to show on a terminal. Leaves out `diagnostics`.
std::string render_text(const Report& report, const TextStyle& style);
std::string render_json(const Report& report);
std::string render_sarif(const Report& report);
std::string render_html(const Report& report, const Coverage& coverage);

}  // namespace plait::drivers
