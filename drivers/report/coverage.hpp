#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "frontend/instrument.hpp"
#include "runtime/protocol/trace.hpp"

/// What the runs of a check executed. Counts are sums over all runs.
namespace plait::drivers {

struct ConditionCoverage {
    std::uint64_t held = 0;
    std::uint64_t failed = 0;
};

/// A file and a line. Line 0 stands for what memory held before the first thread was created.
using StoreLine = std::pair<std::string, unsigned>;

struct LineCoverage {
    std::uint64_t count = 0;
    /// Some statement that starts on the line never ran.
    bool has_gap = false;
    /// By column and text.
    std::map<std::pair<unsigned, std::string>, ConditionCoverage> conditions;
};

struct FunctionCoverage {
    unsigned line = 0;
    std::uint64_t count = 0;
};

struct FileCoverage {
    /// Nothing if it cannot be read, as when a `#line` directive made up its name.
    std::optional<std::string> source;
    std::map<unsigned, LineCoverage> lines;
    std::map<std::string, FunctionCoverage> functions;
    /// By line and lvalue: the stores that a load of shared memory was seen to read.
    std::map<unsigned, std::map<std::string, std::set<StoreLine>>> loads;
};

/// By the files' names in reports.
using Coverage = std::map<std::string, FileCoverage>;

struct Ratio {
    std::uint64_t reached = 0;
    std::uint64_t total = 0;

    void add(std::uint64_t count) {
        reached += count != 0 ? 1 : 0;
        ++total;
    }
};

struct CoverageSummary {
    Ratio lines;
    Ratio functions;
    Ratio branches;

    void add(const FileCoverage& file);
};

CoverageSummary summary_of(const Coverage& coverage);

class CoverageRecorder {
public:
    /// `program` has probes, and outlives the recorder.
    explicit CoverageRecorder(const frontend::Program& program)
        : program_(program), counts_(program.probes.size()) {}

    void add_run(const runtime::Trace& trace);
    /// Once for each runner, after its last run.
    void add_counts(std::span<const std::uint64_t> probe_counts);
    /// Reads the source files.
    Coverage result() const;

private:
    const frontend::Program& program_;
    std::vector<std::uint64_t> counts_;
    /// From the site of a load to those of its stores, where 0 is none.
    std::map<runtime::SiteId, std::set<runtime::SiteId>> sources_;
    /// The sites whose memory another thread was seen to write.
    std::set<runtime::SiteId> shared_;
};

/// An lcov tracefile.
std::string render_lcov(const Coverage& coverage);

}  // namespace plait::drivers
