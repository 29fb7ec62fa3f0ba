#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "drivers/report/formats.hpp"
#include "drivers/system/configuration.hpp"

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

Json thread_flows_of(const Finding& finding) {
    std::map<runtime::ThreadId, Json> steps;
    std::size_t order = 0;
    for (const Step& step : finding.steps) {
        steps[step.thread].push_back({{"location", location_of(step.location, step.sentence())},
                                      {"executionOrder", ++order},
                                      {"importance", step.marked ? "essential" : "important"}});
    }
    Json flows = Json::array();
    for (const auto& [thread, locations] : steps) {
        flows.push_back({{"id", finding.threads.at(thread)}, {"locations", locations}});
    }
    return flows;
}

Json result_of(const Finding& finding) {
    std::string text = finding.message;
    Json result = {{"ruleId", name_of(finding.kind)}, {"level", "error"}};
    std::vector<Note> notes = finding.notes;
    std::ranges::move(store_buffer_notes(finding), std::back_inserter(notes));
    for (const auto& [location, note] : notes) {
        text += fmt::format("\n{}{}{}", location.short_text(), location.known() ? ": " : "", note);
        if (!location.known()) {
            continue;
        }
        Json& list = result[result.contains("locations") ? "relatedLocations" : "locations"];
        list.push_back(location_of(location, note));
        list.back()["id"] = list.size();
    }
    if (result.contains("locations")) {
        result["locations"][0].erase("id");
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
