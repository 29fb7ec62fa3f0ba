#pragma once

#include <vector>

#include "drivers/findings/interplay.hpp"
#include "drivers/findings/step.hpp"
#include "drivers/findings/vocabulary.hpp"
#include "drivers/findings/weak_orders.hpp"

namespace plait::drivers {

/// The steps of the trace that a reader needs. Unless `full`, a long trace keeps only its start,
/// its end and what leads up to a marked step or to a wait.
std::vector<Step> steps_of(const Vocabulary& words, const Interplay& interplay,
                           const NeededOrders& needed, bool full);

/// One entry for each thread and pair of lines.
std::vector<LaggingAccess> lags_of(const Vocabulary& words);

/// The first load that overtook each store; one entry for each thread and pair of lines.
std::vector<Overtaking> overtakings_of(const Vocabulary& words, const Interplay& interplay);

/// The text of each is its value.
std::vector<ThreadNote> inputs_of(const Vocabulary& words);

}  // namespace plait::drivers
