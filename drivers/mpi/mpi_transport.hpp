#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "drivers/system/watchdog.hpp"
#include "search/team/team.hpp"

namespace plait::drivers {

/// Never blocks in MPI, so that limits and signals are noticed while it waits for a rank, and so
/// that a rank with nothing to do leaves its core to others.
///
/// It throws Interrupted if the team cannot go on. The watchdog then has the cause.
class MpiTransport final : public search::Transport {
public:
    MpiTransport(int rank, Watchdog& watchdog) : rank_(rank), watchdog_(watchdog) {}

    void broadcast(search::Parcel& parcel) override;
    void exchange(std::vector<search::Parcel>& parcels) override;
    void break_down(const std::string& cause) override { breakdown_ = cause; }

    /// For a helper that cannot go on: the leader reports that as the cause.
    void complain(const std::string& cause) const;
    void wait_for(MPI_Request& request);

private:
    template <class Done>
    void wait_until(Done done);
    void check_health(double seconds_waited);

    int rank_;
    Watchdog& watchdog_;
    /// Why the ranks are out of step for good, if they are.
    std::string breakdown_;
    /// MPI may read or write these for as long as a request is open, as it is after a breakdown.
    std::array<search::Word, 8> head_{};
    search::Parcel body_;
    std::vector<search::Parcel> outgoing_;
    std::vector<search::Parcel> incoming_;
};

}  // namespace plait::drivers
