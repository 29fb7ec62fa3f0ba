#include "drivers/cli/result_files.hpp"

#include <fmt/format.h>

#include "drivers/system/console.hpp"
#include "drivers/system/files.hpp"

namespace plait::drivers {
namespace {

void write_export(const std::string& destination, const std::optional<std::string>& text,
                  std::string_view why_not, Report& report) {
    if (destination.empty()) {
        return;
    }
    if (text) {
        write_result(destination, *text);
    } else {
        report.notes.push_back(fmt::format("{} was not written: {}", destination, why_not));
    }
}

}  // namespace

void write_result_files(const Options& options, Report& report) {
    if (report.verdict == Verdict::refused || report.verdict == Verdict::error) {
        return;
    }
    if (report.coverage) {
        const std::filesystem::path folder = options.out;
        make_folder(folder);
        write_file(folder / "coverage.info", render_lcov(*report.coverage));
        write_file(folder / "report.html", render_html(report, *report.coverage));
        report.coverage_files = {folder / "report.html", folder / "coverage.info"};
    }
    if (report.weakening && !options.patch.empty()) {
        write_result(options.patch, report.weakening->patch.diff);
        report.weakening->patch.file = options.patch == "-" ? "" : options.patch;
    }
    write_export(options.graphviz, report.event_graph, "the search did not start", report);
    write_export(options.problem, report.last_problem, "the check built no problem", report);
    write_export(options.dimacs, report.closing_formula,
                 report.is_proof() ? "this proof needed no solver" : "the solver closed no search",
                 report);
}

}  // namespace plait::drivers
