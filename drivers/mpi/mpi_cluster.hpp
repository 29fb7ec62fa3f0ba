#pragma once

#include "drivers/cli/cluster.hpp"
#include "drivers/mpi/mpi_transport.hpp"

namespace plait::drivers {

class MpiCluster final : public Cluster {
public:
    void join(Watchdog& watchdog, std::optional<std::uint64_t> megabytes) override;
    search::Team* team() override { return team_ ? &*team_ : nullptr; }
    std::uint64_t least_megabytes() const override { return least_megabytes_; }
    void dismiss() override;
    void finish(int status) override;

private:
    [[noreturn]] void help(Watchdog& watchdog);
    void leave();

    std::optional<MpiTransport> transport_;
    std::optional<search::Team> team_;
    std::uint64_t least_megabytes_ = 0;
    bool is_in_mpi_ = false;
};

}  // namespace plait::drivers
