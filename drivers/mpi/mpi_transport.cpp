#include "drivers/mpi/mpi_transport.hpp"

#include <fmt/format.h>

#include <thread>
#include <utility>

namespace plait::drivers {
namespace {

constexpr int parcel_tag = 1;
constexpr int complaint_tag = 2;

int count_of(const search::Parcel& parcel) {
    if (!std::in_range<int>(parcel.size())) {
        throw std::length_error("a message is too large for MPI");
    }
    return static_cast<int>(parcel.size());
}

}  // namespace

void MpiTransport::complain(const std::string& cause) const {
    const std::string text = fmt::format("rank {}: {}", rank_, cause);
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, search::leader, complaint_tag,
             MPI_COMM_WORLD);
}

/// The leader's limits mostly end a check between errands, which leaves the ranks in step. So it
/// gives up on an errand only if that is long overdue.
void MpiTransport::check_health(double seconds_waited) {
    constexpr double patience_seconds = 0.5;
    if (rank_ != search::leader) {
        watchdog_.check();
        return;
    }
    if (breakdown_.empty() && seconds_waited > 0) {
        int has_complaint = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, complaint_tag, MPI_COMM_WORLD, &has_complaint, &status);
        if (int size = 0; has_complaint != 0) {
            MPI_Get_count(&status, MPI_CHAR, &size);
            breakdown_.resize(size);
            MPI_Recv(breakdown_.data(), size, MPI_CHAR, status.MPI_SOURCE, complaint_tag,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (watchdog_.expired() && seconds_waited > patience_seconds) {
            breakdown_ = watchdog_.cause() + " while another rank did not answer";
        }
    }
    if (!breakdown_.empty()) {
        watchdog_.stop(breakdown_);
        throw Interrupted{};
    }
}

template <class Done>
void MpiTransport::wait_until(Done done) {
    constexpr double spinning_seconds = 50e-6;
    constexpr double yielding_seconds = 10e-3;
    constexpr std::chrono::microseconds nap{500};
    for (const Stopwatch waited; !done();) {
        if (const double seconds = waited.seconds(); seconds > yielding_seconds) {
            check_health(seconds);
            std::this_thread::sleep_for(nap);
        } else if (seconds > spinning_seconds) {
            std::this_thread::yield();
        }
    }
}

void MpiTransport::wait_for(MPI_Request& request) {
    wait_until([&] {
        int is_done = 0;
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        return is_done != 0;
    });
}

/// Most errands fit beside their size.
void MpiTransport::broadcast(search::Parcel& parcel) {
    check_health(0);
    const std::span<search::Word> room = std::span(head_).subspan(1);
    if (rank_ == search::leader) {
        head_[0] = parcel.size();
        std::copy_n(parcel.begin(), std::min(parcel.size(), room.size()), room.begin());
    }
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(head_.data(), head_.size(), MPI_UINT64_T, search::leader, MPI_COMM_WORLD, &request);
    wait_for(request);
    if (head_[0] <= room.size()) {
        parcel.assign(room.data(), room.data() + head_[0]);
        return;
    }
    body_ = std::move(parcel);
    body_.resize(head_[0]);
    MPI_Ibcast(body_.data(), count_of(body_), MPI_UINT64_T, search::leader, MPI_COMM_WORLD,
               &request);
    wait_for(request);
    parcel = std::move(body_);
}

void MpiTransport::exchange(std::vector<search::Parcel>& parcels) {
    check_health(0);
    const int size = static_cast<int>(parcels.size());
    outgoing_.swap(parcels);
    incoming_.resize(size);
    std::vector<MPI_Request> requests;
    for (int distance = 1; distance < size; ++distance) {
        const int other = (rank_ + distance) % size;
        MPI_Isend(outgoing_[other].data(), count_of(outgoing_[other]), MPI_UINT64_T, other,
                  parcel_tag, MPI_COMM_WORLD, &requests.emplace_back());
    }
    for (int distance = 1; distance < size; ++distance) {
        const int other = (rank_ + size - distance) % size;
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Status status;
        wait_until([&] {
            int has_come = 0;
            MPI_Improbe(other, parcel_tag, MPI_COMM_WORLD, &has_come, &message, &status);
            return has_come != 0;
        });
        int count = 0;
        MPI_Get_count(&status, MPI_UINT64_T, &count);
        incoming_[other].resize(count);
        MPI_Imrecv(incoming_[other].data(), count, MPI_UINT64_T, &message,
                   &requests.emplace_back());
    }
    for (MPI_Request& request : requests) {
        wait_for(request);
    }
    incoming_[rank_].swap(outgoing_[rank_]);
    // The three sets of buffers go round, and keep their room.
    parcels.swap(incoming_);
}

}  // namespace plait::drivers
