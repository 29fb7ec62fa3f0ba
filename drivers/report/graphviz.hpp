#pragma once

#include <string>

#include "frontend/site.hpp"

namespace plait::runtime {
class EventGraph;
}  // namespace plait::runtime

namespace plait::drivers {

/// The event graph in the DOT language, with a cluster for each thread.
std::string render_graphviz(const runtime::EventGraph& graph, const frontend::SiteTable& sites);

}  // namespace plait::drivers
