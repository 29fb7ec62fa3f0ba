#pragma once

#include <string>
#include <vector>

#include "drivers/findings/interplay.hpp"
#include "drivers/findings/step.hpp"
#include "drivers/findings/trace_names.hpp"

namespace plait::drivers {

/// The steps of the trace that a reader needs. Unless `full`, a long trace keeps only its start,
/// its end and what leads up to a marked step.
std::vector<Step> steps_of(const TraceNames& names, const Interplay& interplay, bool full);

/// The first load that overtook each store; one entry for each thread and pair of lines.
std::vector<Overtaking> overtakings_of(const TraceNames& names, const Interplay& interplay);

/// What an event does, without values: "writes queue->head", "locks m in pthread_cond_wait".
std::string describe_action(const TraceNames& names, const runtime::EventRecord& event);

}  // namespace plait::drivers
