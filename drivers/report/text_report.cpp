#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "drivers/report/history_lanes.hpp"
#include "drivers/report/report.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

constexpr std::size_t usual_notes = 24;
constexpr std::size_t all_notes = ~std::size_t{0};
constexpr std::size_t most_frames = 8;
constexpr std::size_t most_output_lines = 40;

fmt::terminal_color colour_of(Verdict verdict) {
    switch (verdict) {
        case Verdict::verified: return fmt::terminal_color::green;
        case Verdict::incomplete: return fmt::terminal_color::yellow;
        case Verdict::violation:
        case Verdict::refused:
        case Verdict::error: break;
    }
    return fmt::terminal_color::red;
}

template <class Items, class Text>
std::size_t widest(const Items& items, Text text) {
    std::size_t width = 0;
    for (const auto& item : items) {
        width = std::max(width, text(item).size());
    }
    return width;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

/// Whether the steps are in two files of the same name.
bool has_namesakes(const std::vector<Step>& steps) {
    std::map<std::string, std::string_view> paths;
    return std::ranges::any_of(steps, [&](const Step& step) {
        const std::string& path = step.shown().file;
        return paths.emplace(path.substr(path.rfind('/') + 1), path).first->second != path;
    });
}

class TextWriter {
public:
    TextWriter(const Report& report, const TextStyle& style) : report_(report), style_(style) {}

    std::string write() && {
        for (const std::string& note : report_.notes) {
            line("{} {}", emphasised("note:"), printable(note));
        }
        for (const Finding& finding : report_.violations) {
            if (&finding != &report_.violations.front()) {
                line("");
            }
            write_finding(finding);
            if (report_.replay) {
                break;  // A note names the other schedules that fail.
            }
        }
        if (report_.violations.empty()) {
            write_verdict();
        } else if (report_.kept_going) {
            write_tally();
        }
        if (report_.repair) {
            write_repair(*report_.repair);
        }
        if (report_.weakening) {
            write_weakening(*report_.weakening);
        }
        if (report_.certificate) {
            write_certificate(*report_.certificate);
        }
        if (report_.coverage) {
            write_coverage(summary_of(*report_.coverage));
        }
        if (style_.stats) {
            write_stats();
        }
        return std::move(text_);
    }

private:
    template <class... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
    }

    std::string emphasised(std::string_view text, fmt::text_style extra = {}) const {
        return style_.colour ? fmt::format(extra | fmt::emphasis::bold, "{}", text)
                             : std::string(text);
    }

    void headline(std::string_view label, std::string_view message) {
        line("{} {}", emphasised(fmt::format("{}:", label), fmt::fg(colour_of(report_.verdict))),
             printable_lines(message));
    }

    void heading(std::string_view title) { line("\n{}", emphasised(title)); }

    void write_verdict() {
        const std::string_view verdict = name_of(report_.verdict);
        if (report_.verdict != Verdict::verified) {
            headline(verdict, report_.reason);
            if (report_.verdict == Verdict::incomplete && !report_.replay) {
                line("  No violation was found ({}).", effort());
            }
        } else if (report_.replay) {
            const std::uint64_t runs = report_.stats.exploration.executions;
            headline(verdict,
                     fmt::format("{} ended without a violation",
                                 runs == 1 ? "this one run" : fmt::format("all {} runs", runs)));
            write_omissions();
        } else {
            headline(verdict, fmt::format("no schedule breaks this program ({})", effort()));
            write_scope();
        }
        write_output(report_.output);
    }

    void write_tally() {
        heading(printable_lines(tally_of(report_)));
        for (const Finding& finding : report_.violations) {
            std::vector<std::string> lines;
            for (const Location& location : headline_locations(finding)) {
                lines.push_back(printable(location.text()));
            }
            line("  {:18}  {}  {}", name_of(finding.kind), fmt::join(lines, " and "),
                 printable(finding.schedule));
        }
    }

    std::string effort() const {
        const ExplorationStats& stats = report_.stats.exploration;
        return fmt::format("{}, {}, {:.2f} s", counted(stats.executions, "run"),
                           counted(stats.solver_calls, "solver call"), report_.stats.seconds);
    }

    void write_omissions() {
        for (const Omission& omission : report_.left_out()) {
            line("  {}", printable(omission.sentence()));
        }
    }

    void write_scope() {
        line("  Covers {} under {}.", covered_despite(report_.left_out()),
             long_name_of(report_.settings.model));
        if (!report_.test_scope.empty()) {
            line("  {}", printable(report_.test_scope));
        }
        write_omissions();
        for (const std::string& stand_in : report_.stand_ins) {
            line("  Stand-in: {}", printable(stand_in));
        }
    }

    void write_finding(const Finding& finding) {
        headline(fmt::format("violation ({})", name_of(finding.kind)), printable(finding.message));
        write_notes(finding.notes);
        if (!finding.weak_accesses.empty()) {
            heading("Too weak to order them:");
            write_notes(weak_order_notes(finding));
        }
        write_history(finding);
        write_steps(finding);
        if (!finding.named_memory.empty()) {
            heading("Names:");
            write_notes(name_notes(finding));
        }
        if (const std::vector<StackedNote> notes = weak_memory_notes(finding); !notes.empty()) {
            heading(has_store_buffers(report_.settings.model) ? "Store buffers:" : "Weak memory:");
            write_notes(notes);
        }
        if (!finding.passed.empty()) {
            heading("On its way, this run goes past:");
            write_notes(passed_notes(finding));
        }
        write_output(finding.output);
        if (!finding.replay_command.empty()) {
            heading("To run it again:");
            line("  {}", shell_command(finding.replay_command));
        }
    }

    void write_history(const Finding& finding) {
        if (finding.history.calls.empty()) {
            return;
        }
        heading("History:");
        for (const std::string& lanes : lanes_as_text(finding)) {
            line("  {}", lanes);
        }
        for (const std::string& note : history_notes(finding.history, finding.threads)) {
            line("  {}", printable(note));
        }
    }

    void write_stack(const std::vector<Location>& stack) {
        for (std::size_t i = 0; i < stack.size(); ++i) {
            if (i + 1 < most_frames || i + 1 == stack.size()) {
                line("      {} {} at {}", i == 0 ? "in" : "from", printable(stack[i].function),
                     printable(stack[i].text()));
            } else if (i + 1 == most_frames) {
                line("      ... {}", counted(stack.size() - most_frames, "more call"));
            }
        }
    }

    void write_notes(const std::vector<StackedNote>& notes, std::size_t most_notes = usual_notes) {
        for (const StackedNote& note : std::span(notes).first(std::min(notes.size(), most_notes))) {
            line("  {}{}{}", printable(note.shown().text()), note.location.known() ? ": " : "",
                 printable(note.text));
            if (note.stack.size() > 1) {
                write_stack(note.stack);
            }
        }
        if (notes.size() > most_notes) {
            line("  ... {} in the JSON report",
                 counted(notes.size() - most_notes, "more location"));
        }
    }

    void write_steps(const Finding& finding) {
        if (finding.steps.empty()) {
            return;
        }
        const auto thread = [&](const Step& step) {
            return printable(finding.threads.at(step.thread));
        };
        const bool needs_folders = has_namesakes(finding.steps);
        const auto where = [&](const Step& step) {
            return printable(needs_folders ? step.shown().text() : step.shown().short_text());
        };
        const std::size_t thread_width = widest(finding.steps, thread);
        const std::size_t where_width = widest(finding.steps, where);
        const std::size_t order_width = widest(finding.steps, std::mem_fn(&Step::order));
        heading("Trace:");
        const Step* previous = nullptr;
        for (const Step& step : finding.steps) {
            if (step.omitted_before != 0) {
                line("  ... {} (--full-trace shows them)",
                     counted(step.omitted_before, "more step"));
            }
            // A name only where the thread changes makes the switches stand out.
            const bool switches =
                previous == nullptr || previous->thread != step.thread || step.omitted_before != 0;
            const std::string row =
                fmt::format("{:{}}  {:{}}  {:{}}{}", switches ? thread(step) : "", thread_width,
                            where(step), where_width, step.order,
                            order_width + (order_width != 0 ? 2 : 0), printable(step.sentence()));
            line("{}", step.marked                 ? emphasised("> " + row)
                       : step.needed_order.empty() ? "  " + row
                                                   : emphasised("! " + row));
            previous = &step;
        }
    }

    void write_output(std::string_view printed) {
        if (printed.empty()) {
            return;
        }
        heading("The program's output:");
        const std::string output = printable_lines(printed);
        const std::vector<std::string_view> lines = lines_of(output);
        const std::size_t skipped =
            report_.replay ? 0 : lines.size() - std::min(lines.size(), most_output_lines);
        if (skipped != 0) {
            line("  ... {} (a replay shows them)", counted(skipped, "earlier line"));
        }
        for (const std::string_view text : std::span(lines).subspan(skipped)) {
            line("  {}", text);
        }
    }

    void write_repair(const Repair& repair) {
        heading("To fix it:");
        write_notes(change_notes(repair.patch), all_notes);
        line("  {}", printable(summary_of(repair, long_name_of(report_.settings.model))));
        write_patch_command(repair.patch);
    }

    void write_weakening(const Weakening& weakening) {
        if (!weakening.patch.changes.empty()) {
            heading("Can be weaker:");
            write_notes(change_notes(weakening.patch), all_notes);
        }
        for (const LeftAlone& group : weakening.left_alone()) {
            if (!group.notes.empty()) {
                heading(group.title);
                write_notes(group.notes);
            }
        }
        line("\n{}", summary_of(weakening, report_.settings.model));
        write_patch_command(weakening.patch);
    }

    void write_patch_command(const Patch& patch) {
        if (!patch.file.empty() && !patch.changes.empty()) {
            line("  To apply it: {}", shell_command(patch.command()));
        } else if (!patch.directory.empty()) {
            line("  The patch is for `patch -p1` in {}.", printable(patch.directory));
        }
    }

    void write_certificate(const Certificate& certificate) {
        heading("Certificate:");
        if (certificate.trivial) {
            line("  It is trivial: every goal was ruled out before the solver was needed.");
        }
        line("  {}\n  {}", printable(certificate.formula), printable(certificate.proof));
    }

    void write_coverage(const CoverageSummary& summary) {
        heading("Coverage:");
        const auto part = [](const Ratio& ratio) {
            return fmt::format("{} of {}", ratio.reached, ratio.total);
        };
        line("  {} lines, {} functions and {} branches were reached.", part(summary.lines),
             part(summary.functions), part(summary.branches));
        if (summary.lines.reached < summary.lines.total ||
            summary.branches.reached < summary.branches.total) {
            line("  {}", report_.is_proof() ? "No schedule reaches the rest."
                                            : "Other schedules may reach the rest.");
        }
        for (const std::string& file : report_.coverage_files) {
            line("  {}", printable(file));
        }
    }

    void write_stats() {
        heading("Statistics:");
        for (const auto& [name, count] : counts_of(report_.stats)) {
            line("  {:22}{:>12}", name, count);
        }
        for (const auto& [name, seconds] : times_of(report_.stats)) {
            line("  {:22}{:>12.3f}", name, seconds);
        }
        if (!report_.stats.ranks.empty()) {
            line("  {:22}{:>12}{:>16}", "rank", "states", "bytes_sent");
        }
        for (std::size_t rank = 0; const auto& [states, bytes_sent] : report_.stats.ranks) {
            line("  {:<22}{:>12}{:>16}", rank++, states, bytes_sent);
        }
    }

    const Report& report_;
    TextStyle style_;
    std::string text_;
};

}  // namespace

std::string tally_of(const Report& report) {
    const std::string found = counted(report.violations.size(), "distinct violation");
    return report.cut_short.empty()
               ? found + "; the search for more came to its end"
               : fmt::format("{}; the search for more was cut short: {}", found, report.cut_short);
}

std::string render_text(const Report& report, const TextStyle& style) {
    return TextWriter(report, style).write();
}

}  // namespace plait::drivers
