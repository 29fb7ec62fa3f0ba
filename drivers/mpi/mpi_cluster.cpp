#include "drivers/mpi/mpi_cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "drivers/explore/errands.hpp"
#include "drivers/report/report.hpp"
#include "drivers/system/configuration.hpp"
#include "drivers/system/console.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/worker_status.hpp"

namespace plait::drivers {
namespace {

/// What each rank tells all others first. Its layout stays the same in every version.
struct Greeting {
    std::array<char, 32> version{};
    /// A hash of the executable.
    std::uint64_t build = 0;
    /// Of `--memory-limit`, or 0; and its share of its machine's default.
    std::uint64_t megabytes = 0;
    std::uint64_t default_megabytes = 0;
};

int ranks_on_this_machine() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int ranks = 1;
    MPI_Comm_size(machine, &ranks);
    MPI_Comm_free(&machine);
    return ranks;
}

std::vector<Greeting> greet(std::optional<std::uint64_t> megabytes) {
    Greeting own{.build = std::hash<std::string>()(read_file("/proc/self/exe")),
                 .megabytes = megabytes.value_or(0),
                 .default_megabytes = Watchdog::default_megabytes() / ranks_on_this_machine()};
    configuration::version.copy(own.version.data(), own.version.size() - 1);
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    std::vector<Greeting> all(size);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    return all;
}

}  // namespace

void MpiCluster::join(Watchdog& watchdog, std::optional<std::uint64_t> megabytes) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    is_in_mpi_ = true;
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    worker_status->rank = rank;
    const std::vector<Greeting> all = greet(megabytes);

    const Greeting& first = all[search::leader];
    const auto stranger = std::ranges::find_if(
        all, [&](const Greeting& other) { return other.build != first.build; });
    if (stranger != all.end()) {
        leave();
        throw Refusal(fmt::format(
            "rank {} runs another build of plait-mpi (version {}) than rank 0 (version {}); "
            "install the same package on every machine",
            stranger - all.begin(), stranger->version.data(), first.version.data()));
    }
    const auto limit_of = [&](const Greeting& each) {
        return first.megabytes != 0 ? first.megabytes : each.default_megabytes;
    };
    least_megabytes_ = limit_of(std::ranges::min(all, {}, limit_of));
    if (rank == search::leader) {
        watchdog.limit_memory(limit_of(first));
    } else {
        // Time is the leader's business.
        watchdog = Watchdog({}, limit_of(all[rank]));
    }
    if (all.size() > 1) {
        team_.emplace(transport_.emplace(rank, watchdog), rank, all.size());
    }
    if (rank != search::leader) {
        help(watchdog);
    }
}

void MpiCluster::help(Watchdog& watchdog) {
    constexpr std::chrono::seconds time_to_report{10};
    worker_status->stage = Stage::running;
    worker_status->finishing = true;
    std::string cause;
    try {
        run_errands(team_.value(), [&] { return watchdog.expired(); });
        leave();
    } catch (const Interrupted&) {
        cause = watchdog.cause();
    } catch (const std::bad_alloc&) {
        cause = "plait ran out of memory";
    } catch (const std::exception& fault) {
        cause = fmt::format("{}; this is a fault in plait", fault.what());
    }
    // The leader ends all ranks once it has reported this, unless it is lost itself.
    transport_.value().complain(cause);
    std::this_thread::sleep_for(time_to_report);
    print(stderr, fmt::format("incomplete: rank {}: {}\n", worker_status->rank.load(), cause));
    finish(static_cast<int>(Verdict::incomplete));
    std::abort();
}

/// A helper exits here.
void MpiCluster::leave() {
    MPI_Finalize();
    is_in_mpi_ = false;
    if (worker_status->rank != search::leader) {
        worker_status->stage = Stage::done;
        std::_Exit(EXIT_SUCCESS);
    }
}

void MpiCluster::dismiss() {
    if (!is_in_mpi_) {
        return;
    }
    if (team_) {
        call_roll(*team_);
        team_->announce(search::Errand::leave);
    }
    leave();
}

void MpiCluster::finish(int status) {
    if (is_in_mpi_) {
        worker_status->stage = Stage::done;
        MPI_Abort(MPI_COMM_WORLD, status);
    }
}

}  // namespace plait::drivers
