#include <fmt/format.h>

#include <algorithm>

#include "drivers/report/history_lanes.hpp"
#include "drivers/report/html.hpp"
#include "drivers/report/report.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

// The page has no script, and its policy lets it load nothing.
constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --faint: #59636e; --line: #d1d9e0;
  --lane: #f3f5f8; --link: #0a58ca; --good: #1a7f37; --ran: #e6f6ea; --bad: #c4222f;
  --failed: #ffe7e5; --warn: #946200; --missed: #fff1c2; --dead: #e6e1f5 }
@media (prefers-color-scheme: dark) { :root { --page: #0f141a; --ink: #e3e9ef; --faint: #9aa5b1;
  --line: #39424d; --lane: #182029; --link: #7db5ff; --good: #56cf6e; --ran: #13291b;
  --bad: #ff8077; --failed: #45191b; --warn: #e8b843; --missed: #3b3010; --dead: #2f2849 } }
body { margin: 24px; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
h1 { font-size: 22px; margin: 0 } h2 { font-size: 17px; margin: 28px 0 8px } p, ul { margin: 8px 0 }
* + section { margin-top: 24px; padding-top: 24px; border-top: 1px solid var(--line) }
a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }
.verified { color: var(--good) } .violation { color: var(--bad) } .incomplete { color: var(--warn) }
.stack { color: var(--faint); font-size: 13px; margin-bottom: 4px }
.faint { color: var(--faint) } .reason { white-space: pre-wrap } .wide { overflow-x: auto }
code, pre, .source, svg { font: 12px/1.6 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
table { border-collapse: collapse } .summary :is(th, td) { padding: 2px 24px 2px 0; text-align: left }
.source { width: 100%; border: 1px solid var(--line) }
.source td { padding: 0 8px; vertical-align: top }
.source td:nth-child(-n+2) { width: 1%; text-align: right; color: var(--faint); user-select: none }
.source td:nth-child(3) { white-space: pre-wrap; tab-size: 8; width: 58% }
.source td:nth-child(4) { color: var(--faint); font-family: system-ui, sans-serif }
.source div { padding-left: 1em; text-indent: -1em }
.source b { color: var(--bad) } .key { padding: 1px 8px; margin-right: 6px }
.ran { background: var(--ran) } .unreachable { background: var(--dead) }
.unreached { background: var(--missed) } .culprit { background: var(--failed) }
.edit > * { display: block; padding: 0 8px; text-decoration: none }
del { background: var(--failed) } ins { background: var(--ran) }
tr:target { outline: 2px solid var(--link); scroll-margin-top: 40vh }
svg text { fill: var(--ink); white-space: pre } .thread { font-weight: bold } .lane { fill: var(--lane) }
svg .caption { fill: var(--faint); font-size: 11px } svg a:hover { text-decoration: none }
.step rect { fill: var(--page); stroke: var(--line) } a:hover .step rect { stroke: var(--link) }
.delayed rect { fill: var(--missed); stroke: var(--warn) } .buffer { fill: #e0a100 }
.marked rect { fill: var(--failed); stroke: var(--bad); stroke-width: 1.5 }
.reads { fill: none; stroke: var(--link); stroke-width: 1.2; marker-end: url(#tip) }
.misses { fill: none; stroke: var(--warn); stroke-width: 1.8; stroke-dasharray: 2 3;
  marker-end: url(#amber-tip) } #amber-tip { fill: var(--warn) }
#tip { fill: var(--link) } .race, .waits { fill: none; stroke: var(--bad); stroke-width: 2; stroke-dasharray: 5 3 }
.history { border-collapse: separate; border-spacing: 12px 4px; height: 1px } .history tr { height: 24px }
.history div { display: flex; flex-direction: column; justify-content: space-between; height: 100% }
.call { padding: 2px 10px; min-width: 130px; background: var(--lane); border: 1px solid var(--faint);
  border-radius: 6px } .pending { border-bottom-style: dashed }
.blamed { background: var(--failed); border-color: var(--bad) }
</style>
)";

/// As Clang counts them: a lone carriage return ends a line too.
std::vector<std::string_view> source_lines(std::string_view text) {
    text = without_byte_order_mark(text);
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find_first_of("\r\n")));
        text.remove_prefix(lines.back().size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    }
    return lines;
}

std::string code(std::string_view text) {
    return fmt::format("<code>{}</code>", html_text(text));
}

std::string legend_of(const Finding& finding) {
    std::string legend = "Time runs downwards, and each step links to its line.";
    const auto any_step = [&](auto test) { return std::ranges::any_of(finding.steps, test); };
    const bool is_race = finding.kind == runtime::ViolationKind::data_race;
    if (any_step([&](const Step& step) { return step.source && !(is_race && step.marked); })) {
        legend += " An arrow leads from a store to another thread's read of it.";
    }
    if (is_race) {
        legend += " A dashed line joins the racing accesses.";
    }
    if (any_step([](const Step& step) { return step.held_since != runtime::no_event; })) {
        legend += " A dashed line joins a wait for a mutex to where its holder locked it.";
    }
    if (!finding.weak_accesses.empty()) {
        legend += " An amber step is too weak to order them.";
    }
    if (any_step([](const Step& step) { return step.missed.has_value(); })) {
        legend +=
            " A dotted arrow leads from an amber step to a store that ran before it, but takes "
            "effect after it.";
    }
    if (any_step(&Step::buffered)) {
        legend += " An amber bar lasts while a store waits in its buffer.";
    }
    return legend;
}

class HtmlWriter {
public:
    HtmlWriter(const Report& report, const Coverage& coverage)
        : report_(report), coverage_(coverage), proved_(report.is_proof()) {}

    std::string write() && {
        add("{}<title>plait: {}</title></head><body>", head, name_of(report_.verdict));
        if (report_.kept_going) {
            write_tally();
        }
        for (const Finding& finding : report_.violations) {
            add(R"(<section id="violation-{}">)", number_of(finding));
            write_finding(finding);
            add("</section>");
        }
        if (report_.violations.empty()) {
            write_headline(name_of(report_.verdict), !report_.reason.empty() ? report_.reason
                                                     : proved_ ? "no schedule breaks this program"
                                                               : "no replayed run failed");
        }
        if (report_.repair) {
            write_repair(*report_.repair);
        }
        write_summary();
        for (const auto& [name, file] : coverage_) {
            write_file(name, file);
        }
        add("</body></html>");
        return std::move(html_);
    }

private:
    template <class... Arguments>
    void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        html_ += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
    }

    void write_headline(std::string_view label, std::string_view message) {
        add(R"(<h1 class="reason"><span class="{}">{}:</span> {}</h1>)", name_of(report_.verdict),
            label, html_text(message));
        add(R"(<p class="faint">Checked by plait under {} in {}{}.</p>)",
            long_name_of(report_.settings.model),
            counted(report_.stats.exploration.executions, "run"),
            report_.settings.races ? "" : ", without looking for data races");
        if (proved_ && !report_.test_scope.empty()) {
            add("<p>{}</p>", html_text(report_.test_scope));
        }
        for (const Omission& omission : report_.left_out()) {
            add("<p>{}</p>", html_text(omission.sentence()));
        }
        for (const std::string& stand_in : report_.stand_ins) {
            add(R"(<p class="faint">Stand-in: {}</p>)", html_text(stand_in));
        }
    }

    std::ptrdiff_t number_of(const Finding& finding) const {
        return &finding - report_.violations.data() + 1;
    }

    void write_tally() {
        add(R"(<p class="reason"><b>{}</b></p><ol>)", html_text(tally_of(report_)));
        for (const Finding& finding : report_.violations) {
            std::vector<std::string> lines;
            for (const Location& location : headline_locations(finding)) {
                lines.push_back(html_text(location.short_text()));
            }
            add(R"(<li><a href="#violation-{}">{} at {}</a></li>)", number_of(finding),
                name_of(finding.kind), fmt::join(lines, " and "));
        }
        add("</ol>");
    }

    std::string link(const Location& location) const {
        return link_to(coverage_, location, html_text(location.short_text()));
    }

    void write_notes(const std::vector<StackedNote>& notes) {
        add("<ul>");
        for (const StackedNote& note : notes) {
            std::vector<std::string> frames;
            frames.reserve(note.stack.size());
            for (const Location& frame : note.stack) {
                frames.push_back(fmt::format("{} at {}", code(frame.function), link(frame)));
            }
            add("<li>{}{}{}{}</li>", link(note.shown()), note.location.known() ? ": " : "",
                html_text(note.text),
                frames.size() > 1
                    ? fmt::format(R"(<div class="stack">in {}</div>)", fmt::join(frames, ", from "))
                    : "");
        }
        add("</ul>");
    }

    void write_finding(const Finding& finding) {
        write_headline(fmt::format("violation ({})", name_of(finding.kind)), finding.message);
        std::vector<StackedNote> notes = finding.notes;
        std::ranges::move(weak_order_notes(finding), std::back_inserter(notes));
        std::ranges::move(weak_memory_notes(finding), std::back_inserter(notes));
        write_notes(notes);
        for (const StackedNote& note : notes) {
            for (const Location& location : {note.location, note.shown()}) {
                std::vector<std::string>& remarks = remarks_[{location.file, location.line}];
                if (std::ranges::count(remarks, note.text) == 0) {
                    remarks.push_back(note.text);
                }
            }
        }
        write_history(finding);
        if (!finding.steps.empty()) {
            add(R"(<div class="wide">{}</div>)", render_diagram(finding, coverage_));
            add(R"(<p class="faint">{}</p>)", legend_of(finding));
        }
        if (!finding.named_memory.empty()) {
            add("<p>Names:</p>");
            write_notes(name_notes(finding));
        }
        if (!finding.passed.empty()) {
            add("<p>On its way, this run goes past:</p>");
            write_notes(passed_notes(finding));
        }
        if (!finding.replay_command.empty()) {
            add("<p>To run it again: {}</p>", code(shell_command(finding.replay_command)));
        }
        if (!finding.output.empty()) {
            add("<details><summary>The program's output</summary><pre>{}</pre></details>",
                html_text(finding.output));
        }
    }

    void write_history(const Finding& finding) {
        if (finding.history.calls.empty()) {
            return;
        }
        add(R"(<h2>History</h2><div class="wide">{}</div>)", lanes_as_html(finding));
        add(R"(<p class="faint">Time runs downwards, and each box is a call. {}</p>)",
            html_text(
                fmt::to_string(fmt::join(history_notes(finding.history, finding.threads), " "))));
        if (!finding.steps.empty()) {
            add("<h2>Trace</h2>");
        }
    }

    void write_repair(const Repair& repair) {
        add(R"(<h2 id="repair">To fix it</h2>)");
        const std::vector<StackedNote> notes = change_notes(repair.patch);
        write_notes(notes);
        for (const StackedNote& note : notes) {
            remarks_[{note.location.file, note.location.line}].push_back(note.text);
        }
        for (const LineEdit& edit : repair.patch.edits) {
            const std::string_view before = without_byte_order_mark(edit.old_text);
            const std::string_view after = without_byte_order_mark(edit.new_text);
            const std::size_t kept = after.ends_with(before) ? before.size() : 0;
            add(R"(<pre class="wide edit"><del>{}</del><ins>{}</ins><span>{}</span></pre>)",
                html_text(before.substr(kept)), html_text(after.substr(0, after.size() - kept)),
                html_text(before.substr(0, kept)));
        }
        add("<p>{}</p>", html_text(summary_of(repair, long_name_of(report_.settings.model))));
        if (!repair.patch.file.empty()) {
            add("<p>To apply it: {}</p>", code(shell_command(repair.patch.command())));
        }
    }

    std::string_view missed_style() const { return proved_ ? "unreachable" : "unreached"; }
    std::string_view missed() const { return proved_ ? "proved unreachable" : "not reached"; }

    void write_summary() {
        add("<h2>Coverage</h2>");
        add(R"(<p><span class="key ran">ran</span><span class="key {}">{}</span>{}</p>)",
            missed_style(), missed(),
            proved_ ? "No schedule of this test gets there."
                    : "These runs did not get there, but another schedule may.");
        add(R"(<table class="summary"><tr><th>File<th>Lines<th>Functions<th>Branches)");
        for (const auto& [name, file] : coverage_) {
            CoverageSummary summary;
            summary.add(file);
            add("<tr><td>{}", link_to(coverage_, {name, 0, 0, ""}, html_text(name)));
            for (const Ratio& ratio : {summary.lines, summary.functions, summary.branches}) {
                add("<td>{} of {}", ratio.reached, ratio.total);
            }
        }
        add("</table>");
    }

    void write_file(const std::string& name, const FileCoverage& file) {
        if (!file.source) {
            add("<h2>{}</h2><p>This file cannot be read.</p>", html_text(name));
            return;
        }
        add(R"(<h2 id="{}">{}</h2><table class="source">)", anchor_of(coverage_, name, 0),
            html_text(name));
        unsigned number = 0;
        for (const std::string_view text : source_lines(*file.source)) {
            write_line(name, file, ++number, text);
        }
        add("</table>");
    }

    void write_line(const std::string& name, const FileCoverage& file, unsigned number,
                    std::string_view text) {
        std::string_view style;
        std::string count;
        std::vector<std::string> notes;
        if (const auto line = file.lines.find(number); line != file.lines.end()) {
            style = line->second.count != 0 ? "ran" : missed_style();
            count = fmt::format("{}&times;", line->second.count);
            notes = gaps_in(line->second);
        }
        if (const auto loads = file.loads.find(number); loads != file.loads.end()) {
            for (const auto& [lvalue, stores] : loads->second) {
                notes.push_back(
                    fmt::format("{} read from {}", code(lvalue), lines_text(stores, name)));
            }
        }
        if (const auto remarks = remarks_.find({name, number}); remarks != remarks_.end()) {
            style = "culprit";
            for (const std::string& remark : remarks->second) {
                notes.push_back(fmt::format("<b>{}</b>", html_text(remark)));
            }
        }
        add(R"(<tr id="{}" class="{}"><td>{}<td>{}{})", anchor_of(coverage_, name, number), style,
            number, count,
            notes.empty() ? R"(<td colspan="2">)" + html_text(text)
                          : fmt::format("<td>{}<td><div>{}</div>", html_text(text),
                                        fmt::join(notes, "</div><div>")));
    }

    std::vector<std::string> gaps_in(const LineCoverage& line) const {
        if (line.count == 0) {
            return {std::string(missed())};
        }
        std::vector<std::string> gaps;
        for (const auto& [key, condition] : line.conditions) {
            if (condition.held != 0 && condition.failed != 0) {
                continue;
            }
            const std::string_view never = condition.held != 0     ? "false"
                                           : condition.failed != 0 ? "true"
                                                                   : "evaluated";
            gaps.push_back(fmt::format("{} {} {}", code(key.second),
                                       proved_ ? "is proved never" : "was never", never));
        }
        if (line.has_gap) {
            gaps.push_back(fmt::format(R"(<span class="{}">a part of this line is {}</span>)",
                                       missed_style(), missed()));
        }
        return gaps;
    }

    std::string lines_text(const std::set<StoreLine>& stores, const std::string& here) const {
        std::vector<std::string> names;
        for (const auto& [file, line] : stores) {
            const Location location{file, line, 0, ""};
            names.push_back(line == 0 ? "the initial state"
                                      : link_to(coverage_, location,
                                                file == here ? fmt::format("line {}", line)
                                                             : html_text(location.short_text())));
        }
        return fmt::to_string(fmt::join(names, " or "));
    }

    const Report& report_;
    const Coverage& coverage_;
    bool proved_;
    /// What the findings say of each line.
    std::map<std::pair<std::string, unsigned>, std::vector<std::string>> remarks_;
    std::string html_;
};

}  // namespace

std::string render_html(const Report& report, const Coverage& coverage) {
    return HtmlWriter(report, coverage).write();
}

}  // namespace plait::drivers
