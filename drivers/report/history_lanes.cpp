#include "drivers/report/history_lanes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/report/html.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

/// The call that the thread is in at a moment, or null.
const HistoryCall* call_at(const CallHistory& history, runtime::ThreadId thread,
                           std::size_t moment) {
    const auto found = std::ranges::find_if(history.calls, [&](const HistoryCall& call) {
        return call.thread == thread && call.begins <= moment &&
               moment <= call.returns.value_or(moment);
    });
    return found != history.calls.end() ? &*found : nullptr;
}

std::string lane_text(const HistoryCall* call, std::size_t moment) {
    if (call == nullptr) {
        return "";
    }
    if (moment == call->begins) {
        return ".- " + printable(call->text());
    }
    if (moment != call->returns) {
        return "|";
    }
    return "'- " + call->return_text() + (call->expected ? "  <- " + call->blame() : "");
}

std::string box_of(const HistoryCall& call, std::size_t length) {
    const std::string ending = !call.returns   ? "has not returned"
                               : call.expected ? call.return_text() + ", but " + call.blame()
                                               : call.return_text();
    return fmt::format(R"(<td rowspan="{}" class="call{}"><div><b>{}</b><span>{}</span></div>)",
                       call.returns.value_or(length - 1) - call.begins + 1,
                       call.expected   ? " blamed"
                       : !call.returns ? " pending"
                                       : "",
                       html_text(call.text()), html_text(ending));
}

}  // namespace

std::vector<std::string> lanes_as_text(const Finding& finding) {
    constexpr std::size_t gap = 3;
    const CallHistory& history = finding.history;
    std::vector<std::string> lines(1 + history.length());
    std::size_t margin = 0;
    for (const runtime::ThreadId thread : history.threads()) {
        std::size_t widest_line = 0;
        for (std::size_t row = 0; row < lines.size(); ++row) {
            const std::string text = row == 0
                                         ? printable(finding.threads.at(thread))
                                         : lane_text(call_at(history, thread, row - 1), row - 1);
            if (!text.empty()) {
                lines[row] = fmt::format("{:{}}{}", lines[row], margin, text);
            }
            widest_line = std::max(widest_line, lines[row].size());
        }
        margin = widest_line + gap;
    }
    return lines;
}

std::string lanes_as_html(const Finding& finding) {
    const CallHistory& history = finding.history;
    const std::vector<runtime::ThreadId> threads = history.threads();
    std::string html = R"(<table class="history"><tr>)";
    for (const runtime::ThreadId thread : threads) {
        html += "<th>" + html_text(finding.threads.at(thread));
    }
    const std::size_t length = history.length();
    for (std::size_t moment = 0; moment < length; ++moment) {
        html += "\n<tr>";
        for (const runtime::ThreadId thread : threads) {
            const HistoryCall* call = call_at(history, thread, moment);
            html += call == nullptr ? "<td>" : call->begins == moment ? box_of(*call, length) : "";
        }
    }
    return html + "</table>";
}

}  // namespace plait::drivers
