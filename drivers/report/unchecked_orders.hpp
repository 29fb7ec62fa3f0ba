#pragma once

#include <vector>

#include "drivers/report/omissions.hpp"

namespace plait::drivers {

/// Adds an omission if the user's code has made an atomic access that is not `seq_cst`.
void note_weak_orders(const runtime::EventGraph& graph, const frontend::SiteTable& sites,
                      std::vector<Omission>& omissions);

}  // namespace plait::drivers
