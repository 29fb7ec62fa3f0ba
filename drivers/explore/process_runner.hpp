#pragma once

#include <list>
#include <optional>
#include <string>
#include <utility>

#include "drivers/explore/fork_server.hpp"
#include "drivers/explore/runner.hpp"

namespace plait::drivers {

/// Runs the built program in a process of its own, and a series of runs in up to one for each job.
///
/// Each further process repeats the set-up, and takes as much memory as the first. So it is added
/// only once the series has taken longer than that set-up, and while there is room for it. Nobody
/// waits for it, since the first run to end is taken, and it ends with the series.
class ProcessRunner : public Runner {
public:
    /// Both must outlive the runner.
    ProcessRunner(const Descriptor& executable, Watchdog& watchdog, unsigned jobs = 1);

    runtime::Trace run(const runtime::RunRequest& request) override;
    runtime::Trace run_in_series(const runtime::RunRequest& request) override;
    void end_series() override;

    /// For tests, whose series are too short to pay for a process.
    void add_processes_at_once() { is_eager_ = true; }

    /// The next run gets a new process.
    void restart() { latest().stop(); }

    /// The next run gets a new process, with this NAME=VALUE in its environment.
    void restart_with(std::string variable) {
        variable_ = std::move(variable);
        restart();
    }

    /// How the process of the latest run ended, as a wait status.
    int last_status() const { return latest().last_status(); }
    /// What the latest run recorded, even if it was cut short.
    runtime::Trace last_trace() const { return latest().channel().trace(); }
    /// Of all runs so far. Needs a runner with one job, or a set-up could count twice.
    std::span<const std::uint64_t> probe_counts() const;

private:
    struct Job {
        explicit Job(const Descriptor& executable) : server(executable) {}

        ForkServer server;
        /// How many placements and threads its latest request had.
        std::size_t table_entries = 0;
    };

    ForkServer& latest() { return jobs_.front().server; }
    const ForkServer& latest() const { return jobs_.front().server; }

    void begin_run(Job& job, const runtime::RunRequest& request);
    void begin_extra_run(Job& job, runtime::RunRequest request);
    runtime::Trace take_first_to_end(const runtime::RunRequest& request);
    std::vector<Awaited> answers() const;
    bool is_worth_another_job() const;
    void add_job(const runtime::RunRequest& request);
    bool has_room() const;
    void keep_one_job();

    const Descriptor& executable_;
    Watchdog& watchdog_;
    const unsigned most_jobs_;
    /// The first made the latest run. All others are making one.
    std::list<Job> jobs_;
    std::string variable_;
    std::pair<runtime::MemoryModel, runtime::CallCounts> set_up_;
    /// What the first run of a process takes.
    double start_seconds_ = 0;
    std::optional<Stopwatch> series_;
    Stopwatch since_memory_check_;
    std::uint64_t extra_runs_ = 0;
    bool is_eager_ = false;
    bool is_out_of_room_ = false;
};

}  // namespace plait::drivers
