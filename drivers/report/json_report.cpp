#include <cmath>
#include <nlohmann/json.hpp>

#include "drivers/report/formats.hpp"

namespace plait::drivers {
namespace {

using Json = nlohmann::ordered_json;

constexpr int report_format = 1;

Json json_of(const Location& location) {
    return {{"file", location.file},
            {"line", location.line},
            {"column", location.column},
            {"function", location.function}};
}

Json json_of(const Step& step) {
    Json json = {{"thread", step.thread}};
    if (step.location.known()) {
        json.update(json_of(step.location));
    }
    json["text"] = step.text;
    if (step.caller.known()) {
        json["caller"] = json_of(step.caller);
    }
    if (!step.order.empty()) {
        json["order"] = step.order;
    }
    if (!step.needed_order.empty()) {
        json["needed_order"] = step.needed_order;
    }
    if (!step.remark.empty()) {
        json["remark"] = step.remark;
    }
    if (step.marked) {
        json["marked"] = true;
    }
    if (step.omitted_before != 0) {
        json["omitted_before"] = step.omitted_before;
    }
    return json;
}

Json json_of_place(const StackedNote& note) {
    Json json = json_of(note.location);
    if (note.wrapped != 0) {
        json["caller"] = json_of(note.shown());
    }
    return json;
}

Json json_of(const StackedNote& note) {
    Json json = json_of_place(note);
    json["text"] = note.text;
    for (const Location& frame : note.stack) {
        json["stack"].push_back(json_of(frame));
    }
    return json;
}

Json json_of(const ThreadNote& note) {
    Json json = {{"thread", note.thread}};
    json.update(json_of(note.note));
    return json;
}

/// `happens` and `never` are the names of those answers.
Json json_of(const Comparison& comparison, std::string_view happens, std::string_view never) {
    Json json = {{"answer", comparison.answer == Comparison::Answer::happens ? happens
                            : comparison.answer == Comparison::Answer::never ? never
                                                                             : "undecided"},
                 {"executions", comparison.executions}};
    if (!comparison.reason.empty()) {
        json["reason"] = comparison.reason;
    }
    return json;
}

Json json_of(const Omission& omission) {
    Json json = {{"cause", omission.cause},
                 {"kinds", Json::array()},
                 {"text", omission.text},
                 {"locations", Json::array()}};
    for (const runtime::ViolationKind kind : omission.kinds) {
        json["kinds"].push_back(name_of(kind));
    }
    for (const Location& location : omission.locations) {
        json["locations"].push_back(json_of(location));
    }
    return json;
}

Json json_of(const Ratio& ratio) {
    return {{"reached", ratio.reached}, {"total", ratio.total}};
}

/// A number, "empty", or null for nothing.
Json json_of_result(std::int64_t result) {
    return result == runtime::no_result      ? Json()
           : result == runtime::empty_result ? Json(result_text(result))
                                             : Json(result);
}

Json json_of(const HistoryCall& call) {
    Json json = {{"thread", call.thread}, {"operation", call.operation}, {"begins", call.begins}};
    if (call.argument) {
        json["argument"] = *call.argument;
    }
    if (call.returns && call.result) {
        json["returns"] = *call.returns;
        json["result"] = json_of_result(*call.result);
    }
    if (!call.follows.empty()) {
        json["follows"] = call.follows;
    }
    if (call.expected) {
        json["expected"] = Json::array();
        std::ranges::transform(*call.expected, std::back_inserter(json["expected"]),
                               json_of_result);
    }
    return json;
}

Json json_of(const Finding& finding) {
    Json json = {{"kind", name_of(finding.kind)},
                 {"message", finding.message},
                 {"locations", Json::array()}};
    for (const StackedNote& note : notes_with_callers(finding)) {
        if (note.location.known()) {
            json["locations"].push_back(json_of(note));
        }
    }
    for (const WeakAccess& access : finding.weak_accesses) {
        json["too_weak"]
            .emplace_back(json_of(access.note))
            .update({{"thread", access.thread},
                     {"order", access.order},
                     {"needed_order", access.needed_order}});
    }
    for (const NamedMemory& memory : finding.named_memory) {
        json["names"].emplace_back(json_of(memory.note))["name"] = memory.name;
    }
    if (!finding.schedule.empty()) {
        json["schedule"] = finding.schedule;
    }
    if (finding.under_sc) {
        json["sc_comparison"] = json_of(*finding.under_sc, "also-under-sc",
                                        finding.under_tso ? "not-under-sc" : "needs-tso");
    }
    if (finding.under_tso) {
        json["tso_comparison"] = json_of(*finding.under_tso, "also-under-tso", "not-under-tso");
    }
    for (const auto& [thread, note] : finding.inputs) {
        json["inputs"]
            .emplace_back(json_of_place(note))
            .update({{"thread", thread}, {"value", note.text}});
    }
    for (const LaggingAccess& lag : finding.lags) {
        Json& entry =
            json["lags"].emplace_back(Json{{lag.writes ? "store" : "load", json_of(lag.access)}});
        if (lag.source) {
            entry["source"] = json_of(*lag.source);
        }
        entry["missed"] = json_of(lag.missed);
    }
    for (const auto& [thread, store, load] : finding.overtakings) {
        Json& entry = json["overtakings"].emplace_back(
            Json{{"thread", thread}, {"store", json_of(store)}, {"load", json_of(load)}});
        if (!finding.happens_under_sc()) {
            entry["fence_before"] = json_of(load.location);
        }
    }
    for (const auto& [culprit, rival] : finding.passed) {
        Json& entry = json["goes_past"].emplace_back(json_of_place(culprit));
        entry["kind"] = culprit.text;
        if (rival) {
            entry["rival"] = json_of_place(*rival);
        }
    }
    if (!finding.output.empty()) {
        json["output"] = finding.output;
    }
    for (const HistoryCall& call : finding.history.calls) {
        json["history"].push_back(json_of(call));
    }
    json["threads"] = finding.threads;
    json["trace"] = Json::array();
    for (const Step& step : finding.steps) {
        json["trace"].push_back(json_of(step));
    }
    return json;
}

Json json_of(const Patch& patch) {
    Json json = {{"changes", Json::array()}};
    for (const OrderChange& change : patch.changes) {
        Json& entry = json["changes"].emplace_back(json_of(change.location));
        entry["action"] = name_of(change.action);
        entry["operation"] = change.operation;
        if (change.action != OrderChange::Action::add_fence) {
            entry["order"] = change.order;
        }
        if (change.action != OrderChange::Action::remove_fence) {
            entry["new_order"] = change.new_order;
        }
        entry["text"] = change.text();
        for (const Location& location : change.unreached) {
            entry["unreached"].push_back(json_of(location));
        }
    }
    json["patch"] = patch.diff;
    json["directory"] = patch.directory.empty() ? "." : patch.directory;
    if (!patch.file.empty()) {
        json["patch_file"] = patch.file;
    }
    return json;
}

Json json_of(const Effort& effort) {
    return {{"trials", effort.trials}, {"seconds", std::round(effort.seconds * 1000) / 1000}};
}

Json json_of(const Repair& repair) {
    Json json = {{"status", name_of(repair.status)}};
    if (!repair.reason.empty()) {
        json["reason"] = repair.reason;
    }
    json.update(json_of(repair.patch));
    json.update(json_of(repair.effort));
    return json;
}

Json json_of(const Weakening& weakening) {
    Json json = json_of(weakening.patch);
    for (const LeftAlone& group : weakening.left_alone()) {
        Json& list = json[std::string(group.name)] = Json::array();
        for (const StackedNote& note : group.notes) {
            list.push_back(json_of(note));
        }
    }
    json.update(json_of(weakening.effort));
    return json;
}

Json json_of(const Stats& stats) {
    Json json;
    for (const auto& [name, count] : counts_of(stats)) {
        json[std::string(name)] = count;
    }
    for (const auto& [name, seconds] : times_of(stats)) {
        json[std::string(name)] = std::round(seconds * 1000) / 1000;
    }
    for (const auto& [states, bytes_sent] : stats.ranks) {
        json["ranks"].push_back({{"states", states}, {"bytes_sent", bytes_sent}});
    }
    return json;
}

}  // namespace

std::string render_json(const Report& report) {
    Json json = {{"format", report_format},
                 {"verdict", name_of(report.verdict)},
                 {"model", name_of(report.settings.model)},
                 {"races_checked", report.settings.races}};
    const auto add_unless_empty = [&](const char* name, const auto& value) {
        if (!value.empty()) {
            json[name] = value;
        }
    };
    add_unless_empty("reason", report.reason);
    for (const Location& location : report.locations) {
        json["locations"].push_back(json_of(location));
    }
    json["violations"] = Json::array();
    for (const Finding& finding : report.violations) {
        json["violations"].push_back(json_of(finding));
    }
    if (report.repair) {
        json["repair"] = json_of(*report.repair);
    }
    if (report.weakening) {
        json["relax"] = json_of(*report.weakening);
    }
    if (report.kept_going) {
        json["keep_going"] = {{"finished", report.cut_short.empty()}};
        if (!report.cut_short.empty()) {
            json["keep_going"]["reason"] = report.cut_short;
        }
    }
    json["left_out"] = Json::array();
    for (const Omission& omission : report.left_out()) {
        json["left_out"].push_back(json_of(omission));
    }
    json["stand_ins"] = report.stand_ins;
    add_unless_empty("linearizable", report.is_proof() ? report.test_scope : "");
    add_unless_empty("notes", report.notes);
    add_unless_empty("diagnostics", report.diagnostics);
    add_unless_empty("output", report.output);
    add_unless_empty("outputs", report.outputs);
    if (const auto& certificate = report.certificate) {
        json["certificate"] = {{"formula", certificate->formula},
                               {"proof", certificate->proof},
                               {"trivial", certificate->trivial}};
    }
    if (report.coverage) {
        const CoverageSummary summary = summary_of(*report.coverage);
        json["coverage"] = {{"lines", json_of(summary.lines)},
                            {"functions", json_of(summary.functions)},
                            {"branches", json_of(summary.branches)},
                            {"rest_unreachable", report.is_proof()},
                            {"files", report.coverage_files}};
    }
    json["stats"] = json_of(report.stats);
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace plait::drivers
