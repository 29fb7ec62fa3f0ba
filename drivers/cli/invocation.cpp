#include "drivers/cli/invocation.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <map>
#include <span>

#include "drivers/cli/cluster.hpp"
#include "drivers/cli/commands.hpp"
#include "drivers/cli/result_files.hpp"
#include "drivers/cli/supervisor.hpp"
#include "drivers/compile/build.hpp"
#include "drivers/compile/suppressions.hpp"
#include "drivers/report/formats.hpp"
#include "drivers/schedules/schedule_file.hpp"
#include "drivers/system/console.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"
#include "drivers/system/worker_status.hpp"
#include "frontend/language.hpp"
#include "search/team/team.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;

/// If plait was started with one of them closed, the next file opened would get its number. The
/// substitute is read-only, so that a result which is written to it still counts as lost.
void open_standard_streams() {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; ++descriptor) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", descriptor == STDOUT_FILENO ? O_RDONLY : O_RDWR);
        }
    }
}

void protect_inputs(const std::string& destination, const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        if (std::error_code missing; fs::equivalent(destination, input, missing)) {
            throw Refusal(fmt::format("{} is an input; write to another file", destination));
        }
    }
}

/// In `--json queue.c` the report's name was forgotten.
void protect_sources(const fs::path& destination) {
    if (std::error_code missing;
        fs::is_regular_file(destination, missing) &&
        (frontend::is_source_file(destination.string()) || destination.extension() == ".h" ||
         destination.extension() == ".hpp" || looks_like_schedule(read_file(destination)))) {
        throw Refusal(fmt::format("{} is a source file or a schedule; write to another file",
                                  destination.string()));
    }
}

/// The rest is for the graph, the problem and the solver.
std::size_t search_bytes_within(std::uint64_t megabytes) {
    constexpr std::uint64_t least_rest = 64;
    return (megabytes - std::min(least_rest + megabytes / 5, megabytes / 2)) << 20;
}

/// One use of the command line, from its words to its exit status.
class Invocation {
public:
    Invocation(std::span<char*> words, Cluster* cluster)
        : cluster_(cluster),
          self_(words.empty() ? "plait" : words.front()),
          words_(words.begin() + (words.empty() ? 0 : 1), words.end()) {
        // Schedules are replayed without a launcher.
        if (cluster != nullptr) {
            self_ = fs::path(self_).replace_filename("plait");
        }
    }

    int run() {
        const int status = work_and_deliver();
        if (cluster_ != nullptr) {
            cluster_->finish(status);
        }
        if (front_end_was_abandoned()) {
            std::_Exit(status);
        }
        return status;
    }

private:
    int work_and_deliver() {
        try {
            if (!(cluster_ != nullptr ? start_in_cluster() : start_alone())) {
                stand_in_for_worker();
                return deliver();
            }
            const bool has_verdict = execute();
            dismiss_helpers();
            if (!has_verdict) {
                worker_status->stage = Stage::done;
                return EXIT_SUCCESS;
            }
        } catch (const Refusal& refusal) {
            refuse(refusal);
            dismiss_helpers();
        } catch (const Interrupted&) {
            report_.conclude(Verdict::incomplete, describe_interruption(watchdog_));
            dismiss_helpers();
        } catch (const std::bad_alloc&) {
            report_.conclude(Verdict::incomplete, "plait ran out of memory");
        } catch (const std::exception& fault) {
            report_.violations.clear();
            report_.conclude(Verdict::error, fault.what());
        }
        return deliver();
    }

    /// These return false in the supervisor, if the worker was lost.
    bool start_alone() {
        parse();
        options_.exploration.search_bytes =
            search_bytes_within(options_.memory_megabytes.value_or(Watchdog::default_megabytes()));
        return options_.command == Command::print || become_worker(watchdog_, report_);
    }

    /// Only rank 0 has the user's files and reports bad usage, and only the worker learns its rank.
    bool start_in_cluster() {
        std::exception_ptr bad_usage;
        try {
            parse();
        } catch (const Refusal&) {
            bad_usage = std::current_exception();
        }
        if (!become_worker(watchdog_, report_)) {
            return false;
        }
        cluster_->join(watchdog_, options_.memory_megabytes);
        if (bad_usage) {
            std::rethrow_exception(bad_usage);
        }
        options_.exploration.team = cluster_->team();
        options_.exploration.search_bytes = search_bytes_within(cluster_->least_megabytes());
        options_.logs_progress = true;
        return true;
    }

    /// A proof stands only if no rank was lost.
    void dismiss_helpers() {
        if (cluster_ == nullptr) {
            return;
        }
        try {
            cluster_->dismiss();
        } catch (const Interrupted&) {
            if (report_.verdict == Verdict::verified) {
                report_.conclude(Verdict::incomplete, watchdog_.cause());
            }
        }
        if (const search::Team* team = cluster_->team()) {
            for (const auto& [states, bytes_sent] : team->tallies()) {
                report_.stats.ranks.push_back({states, bytes_sent});
            }
        }
    }

    /// Even bad usage gets the JSON report, as soon as that is known to destroy nothing.
    void parse() {
        const std::string json = json_destination(words_);
        protect_sources(json);
        reports_["json"] = json;
        options_ = parse_options(words_);
        reports_.clear();
        protect_inputs(options_.reports["json"], options_.files);
        protect_inputs(options_.reports["json"], options_.suppression_files);
        reports_["json"] = options_.reports["json"];
        for (const std::string& destination : destinations()) {
            protect_sources(destination);
            protect_inputs(destination, options_.files);
            protect_inputs(destination, options_.suppression_files);
        }
        protect_inputs(options_.instrumented, options_.files);
        protect_inputs(options_.instrumented, options_.suppression_files);
        if (results_on_standard_output() > 1) {
            throw Refusal("two results cannot both take standard output");
        }
        reports_ = options_.reports;
        for (const std::string& file : options_.suppression_files) {
            read_suppressions(file, options_.leniency.suppressions, options_.notes);
        }
        watchdog_ = Watchdog(options_.timeout_seconds, options_.memory_megabytes);
    }

    std::vector<std::string> destinations() const {
        std::vector<std::string> all{options_.graphviz, options_.problem, options_.dimacs,
                                     options_.saved_output, options_.patch};
        // Until the options are parsed, only `reports_` has any.
        for (const auto& [format, destination] :
             options_.reports.empty() ? reports_ : options_.reports) {
            all.push_back(destination);
        }
        return all;
    }

    std::ptrdiff_t results_on_standard_output() const {
        return std::ranges::count(destinations(), "-");
    }

    /// Returns whether there is a verdict to report.
    bool execute() {
        switch (options_.command) {
            case Command::check:
            case Command::relax: check(options_, self_, watchdog_, report_); return true;
            case Command::replay: replay(options_, watchdog_, report_); return true;
            case Command::print: write_result("-", options_.text); return false;
            case Command::instrument: break;
        }
        const frontend::Program program = instrument(recipe_of(options_), watchdog_);
        print_diagnostics(stderr, program.warnings);
        write_result(options_.instrumented, program.source);
        return false;
    }

    void stand_in_for_worker() {
        // A helper only says on standard error why it is lost.
        if (worker_status->rank != 0) {
            options_ = {};
            reports_.clear();
        }
        report_.settings = options_.exploration.settings;
        report_.replay = options_.command == Command::replay;
        // A stream must not get a second report after all or part of the first.
        for (auto& [format, destination] : reports_) {
            if (std::error_code missing;
                worker_status->stage == Stage::done &&
                (destination == "-" || fs::is_other(destination, missing))) {
                destination.clear();
            }
        }
    }

    void refuse(const Refusal& refusal) {
        report_.conclude(Verdict::refused, refusal.what());
        report_.diagnostics += refusal.diagnostics();
        if (!report_.diagnostics.empty() && !report_.diagnostics.ends_with('\n')) {
            report_.diagnostics += '\n';
        }
    }

    int deliver() {
        worker_status->finishing = true;
        report_.stats.seconds = stopwatch_.seconds();
        const bool complains =
            report_.verdict == Verdict::refused || report_.verdict == Verdict::error;
        std::FILE* stream =
            complains || worker_status->rank != 0 || results_on_standard_output() > 0 ? stderr
                                                                                      : stdout;
        std::string failures;
        const auto attempt = [&](const auto& write) {
            try {
                write();
            } catch (const Refusal& failure) {
                failures += fmt::format("refused: {}\n", printable(failure.what()));
            }
        };
        attempt([this] { write_result_files(options_, report_); });
        print_diagnostics(stderr, report_.diagnostics);
        const bool is_printed =
            print(stream, render_text(report_, {wants_colour(stream), options_.stats}));
        const std::error_code cause(errno, std::generic_category());
        worker_status->stage = Stage::done;
        for (const ReportFormat& format : report_formats) {
            if (const std::string& destination = reports_[format.name]; !destination.empty()) {
                attempt([&] { write_result(destination, format.render(report_)); });
            }
        }
        Verdict status = failures.empty() ? report_.verdict : Verdict::refused;
        // Success must not hide the loss. Any other status says more, as after `| head`.
        if (!is_printed && stream == stdout && status == Verdict::verified) {
            failures += fmt::format("refused: cannot write the result: {}\n", cause.message());
            status = Verdict::refused;
        }
        print(stderr, failures);
        return static_cast<int>(status);
    }

    Stopwatch stopwatch_;
    Cluster* cluster_;
    std::string self_;
    std::vector<std::string> words_;
    /// Those of the options' reports whose destinations are known to be safe.
    std::map<std::string_view, std::string> reports_;
    Options options_;
    Watchdog watchdog_;
    Report report_;
};

}  // namespace

int invoke(std::span<char*> words, Cluster* cluster) {
    open_standard_streams();
    Watchdog::catch_signals();
    // A reader that has gone, as after `| head`, must not cost the JSON report.
    std::signal(SIGPIPE, SIG_IGN);
    // A file that outgrows `ulimit -f` is then a failed write like any other.
    std::signal(SIGXFSZ, SIG_IGN);
    return Invocation(words, cluster).run();
}

}  // namespace plait::drivers
