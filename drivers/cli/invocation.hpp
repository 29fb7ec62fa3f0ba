#pragma once

#include <span>

namespace plait::drivers {

class Cluster;

/// All that `plait` does; or `plait-mpi`, which has a `cluster`. Returns the exit status.
int invoke(std::span<char*> words, Cluster* cluster = nullptr);

}  // namespace plait::drivers
