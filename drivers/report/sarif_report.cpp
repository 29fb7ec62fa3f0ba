#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "drivers/report/formats.hpp"
#include "drivers/report/history_lanes.hpp"
#include "drivers/system/configuration.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* working_folder = "SRCROOT";

/// SARIF reads braces as placeholders, and `[text](target)` as a link.
Json message_of(std::string text) {
    boost::replace_all(text, "{", "{{");
    boost::replace_all(text, "}", "}}");
    boost::replace_all(text, "](", "] (");
    return {{"text", text}};
}

std::string uri_of(std::string_view path) {
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain =
            std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string::npos;
        uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

/// Code hosts match a finding with a file only by a relative path.
Json artifact_of(const std::string& file) {
    namespace fs = std::filesystem;
    const fs::path absolute = fs::absolute(file).lexically_normal();
    const std::string relative = absolute.lexically_relative(fs::current_path());
    if (relative.starts_with("../")) {
        return {{"uri", uri_of(absolute.string())}};
    }
    return {{"uri", uri_of(relative)}, {"uriBaseId", working_folder}};
}

/// Has no column: Clang counts bytes, and SARIF characters.
Json location_of(const Location& location, const std::string& text) {
    Json json = {{"message", message_of(text)}};
    if (location.known()) {
        json["physicalLocation"] = {{"artifactLocation", artifact_of(location.file)},
                                    {"region", {{"startLine", std::max(location.line, 1U)}}}};
    }
    if (!location.function.empty()) {
        json["logicalLocations"].push_back({{"name", location.function}, {"kind", "function"}});
    }
    return json;
}

Json stack_of(const StackedNote& note) {
    Json stack = {{"message", message_of(note.text)}};
    for (const Location& frame : note.stack) {
        stack["frames"].push_back({{"location", location_of(frame, "in " + frame.function)}});
    }
    return stack;
}

Json thread_flows_of(const Finding& finding) {
    std::map<runtime::ThreadId, Json> steps;
    std::size_t order = 0;
    for (const Step& step : finding.steps) {
        const bool essential = step.marked || !step.needed_order.empty();
        Json& entry = steps[step.thread].emplace_back(
            Json{{"location", location_of(step.shown(), step.sentence())},
                 {"executionOrder", ++order},
                 {"importance", essential ? "essential" : "important"}});
        if (!step.order.empty()) {
            entry["state"]["memory order"] = message_of(step.order);
        }
        if (step.caller.known()) {
            entry["stack"] = stack_of({step.location, step.text, {step.location, step.caller}});
        }
    }
    Json flows = Json::array();
    for (const auto& [thread, locations] : steps) {
        flows.push_back({{"id", finding.threads.at(thread)}, {"locations", locations}});
    }
    return flows;
}

/// Each replacement is of whole lines.
Json fix_of(const Repair& repair, std::string_view model) {
    std::string text;
    for (const StackedNote& note : change_notes(repair.patch)) {
        text += fmt::format("{}: {}\n", note.location.short_text(), note.text);
    }
    std::map<std::string, Json> replacements;
    for (const LineEdit& edit : repair.patch.edits) {
        Json region = {{"startLine", edit.line}, {"startColumn", 1}};
        region["endLine"] = edit.line + std::ranges::count(edit.old_text, '\n');
        if (edit.old_text.ends_with('\n')) {
            region["endColumn"] = 1;
        }
        replacements[edit.file].push_back(
            {{"deletedRegion", region},
             {"insertedContent", {{"text", without_byte_order_mark(edit.new_text)}}}});
    }
    Json fix = {{"description", message_of(text + summary_of(repair, model))}};
    for (const auto& [file, list] : replacements) {
        fix["artifactChanges"].push_back(
            {{"artifactLocation", artifact_of(file)}, {"replacements", list}});
    }
    return fix;
}

Json result_of(const Finding& finding) {
    std::string text = finding.message;
    Json result = {{"ruleId", name_of(finding.kind)}, {"level", "error"}};
    const auto add_location = [&](const Location& location, const std::string& note) {
        Json& list = result[result.contains("locations") ? "relatedLocations" : "locations"];
        list.push_back(location_of(location, note));
        list.back()["id"] = list.size();
    };
    std::vector<StackedNote> notes = notes_with_callers(finding);
    std::ranges::move(weak_order_notes(finding), std::back_inserter(notes));
    std::ranges::move(weak_memory_notes(finding), std::back_inserter(notes));
    std::ranges::move(name_notes(finding), std::back_inserter(notes));
    for (const StackedNote& note : notes) {
        const bool known = note.location.known();
        text += fmt::format("\n{}{}{}", note.shown().short_text(), known ? ": " : "", note.text);
        if (known) {
            add_location(note.location, note.text);
        }
        if (note.stack.size() > 1) {
            result["stacks"].push_back(stack_of(note));
        }
    }
    if (result.contains("locations")) {
        result["locations"][0].erase("id");
    }
    if (!finding.history.calls.empty()) {
        text += fmt::format("\nHistory:\n{}", fmt::join(lanes_as_text(finding), "\n"));
        for (const std::string& note : history_notes(finding.history, finding.threads)) {
            text += "\n" + note;
        }
    }
    result["message"] = message_of(text);
    if (!finding.steps.empty()) {
        result["codeFlows"].push_back({{"threadFlows", thread_flows_of(finding)}});
    }
    if (!finding.schedule.empty()) {
        result["attachments"].push_back({{"description", message_of("For `plait replay`")},
                                         {"artifactLocation", artifact_of(finding.schedule)}});
    }
    return result;
}

/// An empty list of results must not pass for a proof, so any other verdict says why it is empty.
Json invocation_of(const Report& report) {
    const bool decided =
        report.verdict == Verdict::verified || report.verdict == Verdict::violation;
    Json invocation = {{"executionSuccessful", decided},
                       {"exitCode", static_cast<int>(report.verdict)},
                       {"exitCodeDescription", name_of(report.verdict)}};
    if (!decided) {
        Json notification = {{"level", report.verdict == Verdict::incomplete ? "warning" : "error"},
                             {"message", message_of(report.reason)}};
        for (const Location& location : report.locations) {
            notification["locations"].push_back(location_of(location, report.reason));
        }
        invocation["toolExecutionNotifications"].push_back(notification);
    }
    for (const Omission& omission : report.left_out()) {
        invocation["toolExecutionNotifications"].push_back(
            {{"level", "note"}, {"message", message_of(omission.sentence())}});
    }
    if (report.repair && report.repair->status != Repair::Status::proved) {
        Json notification = {
            {"level", "note"},
            {"message",
             message_of(summary_of(*report.repair, long_name_of(report.settings.model)))}};
        for (const StackedNote& note : change_notes(report.repair->patch)) {
            notification["locations"].push_back(location_of(note.location, note.text));
        }
        invocation["toolExecutionNotifications"].push_back(notification);
    }
    if (!report.cut_short.empty()) {
        invocation["toolExecutionNotifications"].push_back(
            {{"level", "warning"}, {"message", message_of(tally_of(report))}});
    }
    return invocation;
}

}  // namespace

std::string render_sarif(const Report& report) {
    Json rules = Json::array();
    Json results = Json::array();
    std::set<runtime::ViolationKind> kinds;
    for (const Finding& finding : report.violations) {
        results.push_back(result_of(finding));
        if (report.repair && report.repair->status == Repair::Status::proved) {
            results.back()["fixes"].push_back(
                fix_of(*report.repair, long_name_of(report.settings.model)));
        }
        if (kinds.insert(finding.kind).second) {
            rules.push_back(
                {{"id", name_of(finding.kind)},
                 {"shortDescription", message_of(std::string(meaning_of(finding.kind)))}});
        }
    }
    Json run;
    run["tool"]["driver"] = {
        {"name", "plait"}, {"version", configuration::version}, {"rules", rules}};
    run["invocations"].push_back(invocation_of(report));
    run["originalUriBaseIds"][working_folder]["uri"] =
        uri_of((std::filesystem::current_path() / "").string());
    run["results"] = results;
    run["properties"] = {{"verdict", name_of(report.verdict)},
                         {"model", name_of(report.settings.model)}};
    Json log = {{"$schema",
                 "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                 "sarif-schema-2.1.0.json"},
                {"version", "2.1.0"}};
    log["runs"].push_back(run);
    return log.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace plait::drivers
