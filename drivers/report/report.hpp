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
#include "drivers/report/omissions.hpp"
#include "drivers/report/order_changes.hpp"
#include "drivers/report/stats.hpp"
#include "runtime/protocol/schedule.hpp"

namespace plait::drivers {

/// Each value is the exit status.
enum class Verdict : std::uint8_t {
    verified = 0,
    violation = 1,
    refused = 2,
    incomplete = 3,
    error = 4
};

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
    /// Why it is refused, incomplete or an error, and the locations that this names.
    std::string reason;
    std::vector<Location> locations;
    std::vector<Finding> violations;
    /// For all the violations together.
    std::optional<Repair> repair;
    /// What `relax` has found.
    std::optional<Weakening> weakening;
    /// The search went on after the first violation; and why it ended before it was done, if it
    /// did.
    bool kept_going = false;
    std::string cut_short;
    /// The verdict is about one run, not all of them.
    bool replay = false;
    runtime::Settings settings;
    /// A `--pure` function runs natively, so plait is not to blame for all that a run does.
    bool has_pure_functions = false;
    /// Those that the program gives rise to; `left_out` adds those of the settings.
    std::vector<Omission> omissions;
    std::vector<std::string> stand_ins;
    /// What a proof of a test of linearizability covers; or empty.
    std::string test_scope;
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
    std::optional<std::string> last_problem;
    std::optional<std::string> closing_formula;
    std::optional<Certificate> certificate;
    /// Where the coverage has been written.
    std::vector<std::string> coverage_files;

    /// Whether the runs stand for all schedules.
    bool is_proof() const { return verdict == Verdict::verified && !replay; }

    /// Empty unless the verdict is `verified`.
    std::vector<Omission> left_out() const {
        std::vector<Omission> all = omissions_of(settings);
        for (const Omission& omission : omissions) {
            // These would say that other races were checked.
            if (settings.races ||
                omission.kinds != std::vector{runtime::ViolationKind::data_race}) {
                all.push_back(omission);
            }
        }
        return verdict == Verdict::verified ? all : std::vector<Omission>{};
    }

    void conclude(Verdict new_verdict, std::string new_reason) {
        verdict = new_verdict;
        reason = std::move(new_reason);
    }
};

constexpr std::string_view name_of(Verdict verdict) {
    switch (verdict) {
        case Verdict::verified: return "verified";
        case Verdict::violation: return "violation";
        case Verdict::refused: return "refused";
        case Verdict::incomplete: return "incomplete";
        case Verdict::error: break;
    }
    return "error";
}

inline constexpr std::array memory_models{runtime::MemoryModel::sc, runtime::MemoryModel::tso,
                                          runtime::MemoryModel::rc11};

constexpr std::string_view name_of(runtime::MemoryModel model) {
    switch (model) {
        case runtime::MemoryModel::sc: return "sc";
        case runtime::MemoryModel::rc11: return "rc11";
        case runtime::MemoryModel::tso: break;
    }
    return "tso";
}

constexpr std::string_view long_name_of(runtime::MemoryModel model) {
    switch (model) {
        case runtime::MemoryModel::sc: return "sequential consistency";
        case runtime::MemoryModel::rc11: return "RC11";
        case runtime::MemoryModel::tso: break;
    }
    return "x86 TSO";
}

/// For a report that kept going: how many violations it has, and whether there may be more.
std::string tally_of(const Report& report);

struct TextStyle {
    bool colour = false;
    bool stats = false;
};

/// Safe to show on a terminal. Leaves out `diagnostics`.
std::string render_text(const Report& report, const TextStyle& style);
std::string render_html(const Report& report, const Coverage& coverage);

}  // namespace plait::drivers
