#pragma once

#include <vector>

#include "drivers/findings/step.hpp"
#include "drivers/findings/trace_names.hpp"
#include "drivers/findings/vocabulary.hpp"
#include "drivers/findings/weak_orders.hpp"

/// Puts the runtime's remarks on how a run ended into sentences.
namespace plait::drivers {

/// Where and why the run ended.
Note narrate_ending(const TraceNames& names);
/// Each thread's part in that, the culprit first.
std::vector<StackedNote> narrate_remarks(const Vocabulary& words);
/// The violations that the run went past.
std::vector<PassedNote> narrate_passed_violations(const Vocabulary& words);
/// A failure that is no event of the trace, or where the threads are stuck.
std::vector<Step> narrate_last_steps(const Vocabulary& words);
/// One for each thread and line, in the order of the run.
std::vector<WeakAccess> narrate_weak_accesses(const Vocabulary& words, const NeededOrders& needed);

}  // namespace plait::drivers
