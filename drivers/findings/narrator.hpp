#pragma once

#include <vector>

#include "drivers/findings/step.hpp"
#include "drivers/findings/trace_names.hpp"

/// Puts the runtime's remarks on how a run ended into sentences.
namespace plait::drivers {

/// Where and why the run ended.
Note narrate_ending(const TraceNames& names);
/// Each thread's part in that, the culprit first.
std::vector<Note> narrate_remarks(const TraceNames& names);
/// The violations that the run went past. The texts are their kinds.
std::vector<Note> narrate_passed_violations(const TraceNames& names);
/// A failure that is no event of the trace, or where the threads are stuck.
std::vector<Step> narrate_last_steps(const TraceNames& names);

}  // namespace plait::drivers
