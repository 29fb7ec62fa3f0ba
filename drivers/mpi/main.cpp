#include <cstdlib>

#include "drivers/cli/invocation.hpp"
#include "drivers/mpi/mpi_cluster.hpp"

int main(int count, char** words) {
    // mpirun gives each rank a terminal, wherever its own output goes.
    setenv("NO_COLOR", "1", 0);
    plait::drivers::MpiCluster cluster;
    return plait::drivers::invoke({words, static_cast<std::size_t>(count)}, &cluster);
}
