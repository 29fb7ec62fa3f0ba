#include "tests/differential/checker.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "drivers/cli/options.hpp"
#include "drivers/compile/build.hpp"
#include "drivers/explore/process_runner.hpp"
#include "drivers/report/verdicts.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "tests/differential/printer.hpp"

namespace plait::differential {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_megabytes = 2000;
/// For plait to notice that its time is up, and to replay.
constexpr int grace_seconds = 20;

/// Keeps the line that each run prints.
class ListeningRunner : public drivers::ProcessRunner {
public:
    using ProcessRunner::ProcessRunner;

    runtime::Trace run(const runtime::RunRequest& request) override {
        return listen(ProcessRunner::run(detailed(request)));
    }
    runtime::Trace run_in_series(const runtime::RunRequest& request) override {
        return listen(ProcessRunner::run_in_series(detailed(request)));
    }

    std::set<std::string> outputs;

private:
    static runtime::RunRequest detailed(runtime::RunRequest request) {
        request.detailed = true;
        return request;
    }

    runtime::Trace listen(const runtime::Trace& trace) {
        const std::string output(trace.output.begin(), trace.output.end());
        if (output.ends_with('\n')) {
            outputs.insert(output.substr(0, output.size() - 1));
        }
        return trace;
    }
};

std::string word_of(const drivers::Report& report) {
    return std::string(report.violations.empty()
                           ? name_of(report.verdict)
                           : drivers::name_of(report.violations.front().kind));
}

Answer check(const drivers::BuiltProgram& built, const Trial& trial, const Means& means) {
    std::vector<std::string> words = flags_of(trial);
    words.insert(words.begin(), {"check", "program.c", "--model", name_of(trial.model)});
    drivers::ExplorationOptions options = drivers::parse_options(words).exploration;
    drivers::Watchdog watchdog(means.timeout_seconds, most_megabytes);
    options.team = means.team;
    options.interrupted = [&] { return watchdog.expired(); };
    ListeningRunner runner(built.executable, watchdog, options.jobs);
    runner.add_processes_at_once();
    const drivers::Exploration exploration = explore(runner, options);
    drivers::Report report;
    report.settings = options.settings;
    if (exploration.conclusion != drivers::Conclusion::run_failed) {
        conclude_search(exploration, built.program.sites, watchdog.cause(), report);
        const bool ran_out = word_of(report) == "incomplete" && !watchdog.cause().empty();
        return {ran_out ? "timeout" : word_of(report), report.reason, false, {}, runner.outputs};
    }
    if (exploration.outcome.ending != runtime::Ending::violation) {
        return {"a failed run", std::string(exploration.outcome.message())};
    }
    watchdog.lift_limits();
    runner.restart();
    drivers::conclude_run(runner.run({.schedule = exploration.schedule.value(), .waypoints = {}}),
                          built.program.sites, false, report);
    return {std::string(drivers::name_of(exploration.outcome.violation)),
            std::string(exploration.outcome.message()), true, word_of(report), runner.outputs};
}

void save(const Answer& answer, const fs::path& file) {
    std::vector<std::string> fields{answer.word, answer.detail, answer.replayed,
                                    std::to_string(answer.seconds)};
    fields.insert(fields.end(), answer.outputs.begin(), answer.outputs.end());
    drivers::write_file(file, fmt::to_string(fmt::join(fields, std::string_view("\0", 1))));
}

Answer restore(const fs::path& file) {
    std::istringstream stream(drivers::read_file(file));
    Answer answer;
    std::string seconds;
    for (std::string* field : {&answer.word, &answer.detail, &answer.replayed, &seconds}) {
        std::getline(stream, *field, '\0');
    }
    answer.seconds = std::stod(seconds);
    answer.violation = !answer.replayed.empty();
    for (std::string output; std::getline(stream, output, '\0');) {
        answer.outputs.insert(output);
    }
    return answer;
}

double seconds_of_children() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
    return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

/// Gives what `work` answers in a child process, which hands over in `file`.
Answer isolate(const std::function<Answer()>& work, const Means& means, const fs::path& file) {
    if (means.team != nullptr) {
        const drivers::Stopwatch stopwatch;
        Answer answer = work();
        answer.seconds = stopwatch.seconds();
        return answer;
    }
    const double before = seconds_of_children();
    const pid_t child = drivers::checked(fork(), "cannot start a process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(means.timeout_seconds + grace_seconds);
        [&]() noexcept {
            try {
                save(work(), file);
            } catch (const drivers::Refusal& refusal) {
                save({"refused", refusal.what() + ("\n" + refusal.diagnostics())}, file);
            } catch (const std::exception& fault) {
                save({"error", fault.what()}, file);
            }
        }();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    drivers::checked(waitpid(child, &status, 0), "cannot wait for a process");
    Answer answer =
        status == 0 ? restore(file) : Answer{"no answer", "plait " + drivers::describe_end(status)};
    answer.seconds = seconds_of_children() - before;
    return answer;
}

drivers::BuiltProgram build_together(const std::vector<Subject>& subjects, const fs::path& source) {
    std::vector<std::pair<Program, std::set<Outcome>>> programs;
    for (const Subject& subject : subjects) {
        programs.push_back({subject.trials.front().program, {}});
        for (const Trial& trial : subject.trials) {
            programs.back().second.insert(trial.truth.outcomes.begin(), trial.truth.outcomes.end());
        }
    }
    std::vector<std::string> words{"check", source};
    if (programs.size() == 1) {
        drivers::write_file(source, print_c(programs.front().first, programs.front().second));
    } else {
        drivers::write_file(source, print_batch(programs));
        words.insert(words.end(), {"--pure", "chosen_program", "--", CHOICE_LIBRARY});
    }
    drivers::Watchdog watchdog;
    drivers::Report report;
    return build(recipe_of(drivers::parse_options(words)), "", watchdog, report);
}

}  // namespace

void ask(std::vector<Subject>& subjects, const Means& means) {
    const drivers::TemporaryFolder folder;
    const auto file_of = [&](std::size_t subject, const Trial& trial) {
        return folder.path() /
               fmt::format("{}-{}", subject, &trial - subjects[subject].trials.data());
    };
    const auto build_and_check = [&] {
        const drivers::BuiltProgram built = build_together(subjects, folder.path() / "program.c");
        alarm(0);
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            setenv(CHOICE_VARIABLE, std::to_string(i).c_str(), 1);
            for (const Trial& trial : subjects[i].trials) {
                const fs::path file = file_of(i, trial);
                save(isolate([&] { return check(built, trial, means); }, means, file), file);
            }
        }
        return Answer{"built"};
    };
    const Answer whole = isolate(build_and_check, means, folder.path() / "build");
    if (whole.word != "built" && subjects.size() > 1) {
        fmt::print(stderr, "a batch does not build, so its programs are built one by one: {}\n",
                   whole.detail);
    }
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        if (whole.word != "built" && subjects.size() > 1) {
            std::vector<Subject> alone{subjects[i]};
            ask(alone, means);
            subjects[i] = alone.front();
            continue;
        }
        for (const Trial& trial : subjects[i].trials) {
            subjects[i].answers.push_back(whole.word == "built" ? restore(file_of(i, trial))
                                                                : whole);
        }
    }
}

Answer ask(const Trial& trial, const Means& means) {
    std::vector<Subject> alone{{{trial}}};
    ask(alone, means);
    return alone.front().answers.front();
}

}  // namespace plait::differential
