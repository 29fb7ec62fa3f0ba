#include "drivers/report/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/findings/dependencies.hpp"
#include "drivers/findings/trace_names.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"

namespace plait::drivers {
namespace {

using frontend::ProbeKind;

/// Several probes share a position if a macro holds several statements, or several files include
/// one.
struct PositionTally {
    std::uint64_t count = 0;
    ConditionCoverage condition;
    bool counted = true;
};

/// File, line, column and the condition's text, which is empty for a statement.
using Position = std::tuple<std::string, unsigned, unsigned, std::string>;

std::map<Position, PositionTally> tally(const frontend::ProbeTable& probes,
                                        std::span<const std::uint64_t> counts, Coverage& coverage) {
    std::map<Position, PositionTally> positions;
    for (std::size_t id = 0; id < probes.size(); ++id) {
        const auto& [kind, site, counted] = probes[id];
        if (site.file.empty()) {
            continue;
        }
        if (kind == ProbeKind::function) {
            FunctionCoverage& function = coverage[site.file].functions[site.function];
            function = {site.line, function.count + counts[id]};
            coverage[site.file].lines[site.line].count += counts[id];
            continue;
        }
        const bool is_statement = kind == ProbeKind::statement;
        PositionTally& position =
            positions[{site.file, site.line, site.column, is_statement ? "" : site.text}];
        position.counted &= counted;
        if (!is_statement) {
            (kind == ProbeKind::condition_holds ? position.condition.held
                                                : position.condition.failed) += counts[id];
        }
        position.count = std::max(
            {position.count, counts[id], position.condition.held + position.condition.failed});
    }
    return positions;
}

void add_lines(const std::map<Position, PositionTally>& positions, Coverage& coverage) {
    std::set<std::pair<std::string, unsigned>> uncertain;
    for (const auto& [position, seen] : positions) {
        const auto& [file, number, column, condition] = position;
        LineCoverage& line = coverage[file].lines[number];
        line.count = std::max(line.count, seen.count);
        if (!seen.counted) {
            uncertain.emplace(file, number);
        } else if (condition.empty()) {
            line.has_gap |= seen.count == 0;
        } else {
            line.conditions[{column, condition}] = seen.condition;
        }
    }
    // Such a line may have run unseen, and must not read as unreachable.
    for (const auto& [file, number] : uncertain) {
        if (auto& lines = coverage[file].lines; lines[number].count == 0) {
            lines.erase(number);
        }
    }
}

std::optional<std::string> source_of(const std::string& file) {
    try {
        return read_file(file);
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// lcov 2 calls it inconsistent if a line is hit and none of its branches is, as in `if (0 && x)`.
void drop_unevaluated_conditions(LineCoverage& line) {
    const auto is_evaluated = [](const auto& entry) {
        return entry.second.held + entry.second.failed != 0;
    };
    if (line.count != 0 && std::ranges::none_of(line.conditions, is_evaluated)) {
        line.conditions.clear();
    }
}

std::string lcov_record(FileCoverage file) {
    for (auto& [number, line] : file.lines) {
        drop_unevaluated_conditions(line);
    }
    CoverageSummary summary;
    summary.add(file);
    std::string text;
    for (const auto& [name, function] : file.functions) {
        text += fmt::format("FN:{0},{1}\nFNDA:{2},{1}\n", function.line, name, function.count);
    }
    text += fmt::format("FNF:{}\nFNH:{}\n", summary.functions.total, summary.functions.reached);
    for (const auto& [number, line] : file.lines) {
        unsigned block = 0;
        for (const auto& [position, condition] : line.conditions) {
            const bool evaluated = condition.held + condition.failed != 0;
            const auto taken = [&](std::uint64_t count) {
                return evaluated ? std::to_string(count) : "-";
            };
            text += fmt::format("BRDA:{0},{1},0,{2}\nBRDA:{0},{1},1,{3}\n", number, block++,
                                taken(condition.held), taken(condition.failed));
        }
    }
    text += fmt::format("BRF:{}\nBRH:{}\n", summary.branches.total, summary.branches.reached);
    for (const auto& [number, line] : file.lines) {
        text += fmt::format("DA:{},{}\n", number, line.count);
    }
    return text + fmt::format("LF:{}\nLH:{}\n", summary.lines.total, summary.lines.reached);
}

}  // namespace

void CoverageSummary::add(const FileCoverage& file) {
    for (const auto& [name, function] : file.functions) {
        functions.add(function.count);
    }
    for (const auto& [number, line] : file.lines) {
        lines.add(line.count);
        for (const auto& [position, condition] : line.conditions) {
            branches.add(condition.held);
            branches.add(condition.failed);
        }
    }
}

CoverageSummary summary_of(const Coverage& coverage) {
    CoverageSummary summary;
    for (const auto& [name, file] : coverage) {
        summary.add(file);
    }
    return summary;
}

void CoverageRecorder::add_run(const runtime::Trace& trace) {
    const TraceNames names(trace, program_.sites);
    for (const Dependency& dependency : dependencies_of(trace)) {
        const bool has_first = dependency.first != runtime::no_event;
        const runtime::EventRecord& second = trace.events[dependency.second];
        const runtime::EventRecord& first = has_first ? trace.events[dependency.first] : second;
        if (dependency.reads) {
            sources_[second.site].insert(has_first ? names.origin(first.context, first.site).site
                                                   : 0);
        }
        if (first.thread != second.thread) {
            shared_.insert(dependency.reads ? second.site : first.site);
        }
    }
}

void CoverageRecorder::add_counts(std::span<const std::uint64_t> probe_counts) {
    if (counts_.size() > probe_counts.size()) {
        throw Refusal("the program has too many statements for --coverage");
    }
    std::ranges::transform(counts_, probe_counts, counts_.begin(), std::plus{});
}

Coverage CoverageRecorder::result() const {
    Coverage coverage;
    add_lines(tally(program_.probes, counts_, coverage), coverage);
    const SourceMap sites(program_.sites);
    for (const auto& [load, stores] : sources_) {
        const frontend::Site& site = sites[load];
        if (sites.is_users(load) && !site.text.empty() && shared_.contains(load)) {
            for (const runtime::SiteId store : stores) {
                coverage[site.file].loads[site.line][site.text].emplace(sites[store].file,
                                                                        sites[store].line);
            }
        }
    }
    for (auto& [name, file] : coverage) {
        file.source = source_of(name);
    }
    return coverage;
}

std::string render_lcov(const Coverage& coverage) {
    std::string text;
    for (const auto& [name, file] : coverage) {
        const std::string path = std::filesystem::absolute(name).lexically_normal();
        // genhtml stops at a file that it cannot read, and the format cannot quote a line break.
        if (file.source && path.find_first_of("\r\n") == std::string::npos) {
            text += fmt::format("TN:\nSF:{}\n{}end_of_record\n", path, lcov_record(file));
        }
    }
    return text;
}

}  // namespace plait::drivers
