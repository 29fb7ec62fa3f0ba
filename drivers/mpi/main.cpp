#include "drivers/cli/invocation.hpp"
#include "drivers/mpi/mpi_cluster.hpp"

int main(int count, char** words) {
    plait::drivers::MpiCluster cluster;
    return plait::drivers::invoke({words, static_cast<std::size_t>(count)}, &cluster);
}
