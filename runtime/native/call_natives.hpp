#pragma once

namespace plait::runtime {

/// At the start of a run: if the set-up has begun a test of linearizability, the trace gets its
/// description and its table.
void publish_test();

}  // namespace plait::runtime
