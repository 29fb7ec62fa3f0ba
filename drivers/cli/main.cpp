#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <map>
#include <span>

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

/// One use of the command line, from its words to its exit status.
class Invocation {
public:
    explicit Invocation(std::span<char*> words)
        : self_(words.empty() ? "plait" : words.front()),
          words_(words.begin() + (words.empty() ? 0 : 1), words.end()) {}

    int run() {
        try {
            parse();
            if (options_.command != Command::print && !become_worker(watchdog_, report_)) {
                stand_in_for_worker();
            } else if (!execute()) {
                worker_status->stage = Stage::done;
                return EXIT_SUCCESS;
            }
        } catch (const Refusal& refusal) {
            refuse(refusal);
        } catch (const Interrupted&) {
            report_.conclude(Verdict::incomplete, describe_interruption(watchdog_));
        } catch (const std::bad_alloc&) {
            report_.conclude(Verdict::incomplete, "plait ran out of memory");
        } catch (const std::exception& fault) {
            report_.violations.clear();
            report_.conclude(Verdict::error, fault.what());
        }
        const int status = deliver();
        if (front_end_was_abandoned()) {
            std::_Exit(status);
        }
        return status;
    }

private:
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
        std::FILE* stream = complains || results_on_standard_output() > 0 ? stderr : stdout;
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
    std::string self_;
    std::vector<std::string> words_;
    /// Those of the options' reports whose destinations are known to be safe.
    std::map<std::string_view, std::string> reports_;
    Options options_;
    Watchdog watchdog_;
    Report report_;
};

}  // namespace
}  // namespace plait::drivers

int main(int count, char** words) {
    plait::drivers::open_standard_streams();
    plait::drivers::Watchdog::catch_signals();
    // A reader that has gone, as after `| head`, must not cost the JSON report.
    std::signal(SIGPIPE, SIG_IGN);
    // A file that outgrows `ulimit -f` is then a failed write like any other.
    std::signal(SIGXFSZ, SIG_IGN);
    return plait::drivers::Invocation({words, static_cast<std::size_t>(count)}).run();
}
