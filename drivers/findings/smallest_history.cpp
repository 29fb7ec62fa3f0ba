#include "drivers/findings/smallest_history.hpp"

#include <algorithm>

#include "drivers/findings/finding.hpp"

namespace plait::drivers {
namespace {

/// Adds the ways of sharing `calls` among the callers from `caller` on. Where no operation belongs
/// to one caller, those that differ only in who is who count once.
void add_quotas(const runtime::TestRecord& test, runtime::CallCounts before, unsigned caller,
                unsigned calls, std::vector<runtime::CallCounts>& all) {
    if (calls == 0) {
        all.push_back(before);
    }
    if (calls == 0 || caller == test.callers) {
        return;
    }
    const unsigned most =
        caller == 0 || test.has_roles ? test.calls_each : runtime::count_for(before, caller - 1);
    for (unsigned own = 0; own <= std::min(most, calls); ++own) {
        add_quotas(test, before + own * runtime::one_call_of(caller), caller + 1, calls - own, all);
    }
}

}  // namespace

SmallerHistory find_smaller_history(const runtime::Trace& failing, Runner& runner,
                                    ExplorationOptions options, const frontend::SiteTable& sites) {
    const std::string signature = signature_of(failing, sites);
    bool is_same = false;
    options.keep_going = false;
    options.on_run = [&](const runtime::RunRequest&, const runtime::Trace& trace, bool,
                         const ExplorationStats&) {
        if (trace.outcome.ending == runtime::Ending::violation) {
            is_same = signature_of(trace, sites) == signature;
        }
    };
    for (unsigned calls = 1; calls < failing.calls.size(); ++calls) {
        std::vector<runtime::CallCounts> all;
        add_quotas(failing.test.front(), 0, 0, calls, all);
        // Fewer threads come first.
        std::ranges::sort(all);
        for (const runtime::CallCounts quotas : all) {
            options.settings.call_quotas = quotas;
            is_same = false;
            const Exploration exploration = explore(runner, options);
            if (is_same && exploration.outcome.ending == runtime::Ending::violation) {
                return {exploration.schedule};
            }
            if (exploration.conclusion == Conclusion::interrupted ||
                exploration.conclusion == Conclusion::too_large) {
                return {std::nullopt, false};
            }
        }
    }
    return {};
}

}  // namespace plait::drivers
