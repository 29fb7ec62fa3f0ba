#include "drivers/explore/process_runner.hpp"

#include <algorithm>
#include <system_error>

namespace plait::drivers {
namespace {

/// Within a series the tables only grow, so equal sizes mean equal tables.
std::size_t table_entries_of(const runtime::RunRequest& request) {
    const runtime::Tables& tables = request.schedule.tables;
    return tables.placements.size() + tables.threads.size();
}

}  // namespace

ProcessRunner::ProcessRunner(const Descriptor& executable, Watchdog& watchdog, unsigned jobs)
    : executable_(executable), watchdog_(watchdog), most_jobs_(jobs) {
    jobs_.emplace_back(executable);
}

runtime::Trace ProcessRunner::run(const runtime::RunRequest& request) {
    // The set-up of a test of linearizability depends on these.
    const std::pair set_up(request.schedule.settings.model, request.schedule.settings.call_quotas);
    if (std::exchange(set_up_, set_up) != set_up) {
        restart();
    }
    const Stopwatch stopwatch;
    begin_run(jobs_.front(), request);
    latest().end_run(watchdog_);
    if (latest().has_set_up()) {
        start_seconds_ = stopwatch.seconds();
    }
    return last_trace();
}

runtime::Trace ProcessRunner::run_in_series(const runtime::RunRequest& request) {
    if (!series_) {
        series_.emplace();
    }
    try {
        begin_run(jobs_.front(), request);
        return take_first_to_end(request);
    } catch (const Interrupted&) {
        end_series();
        restart();
        throw;
    }
}

void ProcessRunner::end_series() {
    jobs_.erase(std::next(jobs_.begin()), jobs_.end());
    series_.reset();
}

std::span<const std::uint64_t> ProcessRunner::probe_counts() const {
    if (most_jobs_ > 1) {
        throw std::logic_error("probes are counted with one job only");
    }
    return latest().channel().probe_counts();
}

void ProcessRunner::begin_run(Job& job, const runtime::RunRequest& request) {
    job.table_entries = table_entries_of(request);
    job.server.begin_run(request, variable_);
}

void ProcessRunner::begin_extra_run(Job& job, runtime::RunRequest request) {
    request.seed = runtime::mix(request.seed, ++extra_runs_);
    begin_run(job, request);
}

/// The first job is running `request` itself, so one run at least will do.
runtime::Trace ProcessRunner::take_first_to_end(const runtime::RunRequest& request) {
    if (is_worth_another_job() && !find_ready(answers(), {})) {
        add_job(request);
    }
    while (jobs_.size() > 1) {
        watchdog_.check();
        if (since_memory_check_.seconds() >= Watchdog::seconds_between_memory_checks) {
            since_memory_check_ = {};
            if (!has_room()) {
                keep_one_job();
                break;
            }
        }
        const std::optional<std::size_t> ready = find_ready(answers(), Watchdog::poll_interval);
        if (!ready) {
            continue;
        }
        const auto job = std::next(jobs_.begin(), static_cast<std::ptrdiff_t>(*ready));
        job->server.end_run(watchdog_);
        const runtime::Trace trace = job->server.channel().trace();
        // With other tables, a run may have given away an address or a thread's id a second time.
        const bool is_stale = job->table_entries != table_entries_of(request);
        // Only the first run of a check is to have the output of the set-up.
        const bool repeats_output =
            job != jobs_.begin() && job->server.has_set_up() && !trace.output.empty();
        if (!is_stale && !repeats_output) {
            jobs_.splice(jobs_.begin(), jobs_, job);
            return trace;
        }
        begin_extra_run(*job, request);
    }
    latest().end_run(watchdog_);
    return last_trace();
}

std::vector<Awaited> ProcessRunner::answers() const {
    std::vector<Awaited> answers;
    for (const Job& job : jobs_) {
        answers.push_back(job.server.answer());
    }
    return answers;
}

bool ProcessRunner::is_worth_another_job() const {
    // To start a process, fill its pages and end it.
    constexpr double least_seconds = 0.02;
    const double cost = std::max(start_seconds_, least_seconds) * static_cast<double>(jobs_.size());
    return jobs_.size() < most_jobs_ && !is_out_of_room_ &&
           (is_eager_ || (series_ && series_->seconds() >= cost));
}

void ProcessRunner::add_job(const runtime::RunRequest& request) {
    if (!has_room()) {
        keep_one_job();
        return;
    }
    try {
        begin_extra_run(jobs_.emplace_back(executable_), request);
    } catch (const std::system_error&) {
        // A limit on processes, descriptors or address space.
        keep_one_job();
    }
}

/// Several processes must not bring a check to a limit that one keeps clear of.
bool ProcessRunner::has_room() const {
    std::vector<pid_t> processes;
    for (const Awaited& answer : answers()) {
        processes.push_back(answer.process->id());
    }
    return watchdog_.is_half_of_memory_left(processes);
}

void ProcessRunner::keep_one_job() {
    jobs_.erase(std::next(jobs_.begin()), jobs_.end());
    is_out_of_room_ = true;
}

}  // namespace plait::drivers
