// Makes a seed for the trace fuzzer, from a run under SC or TSO and another under a random
// schedule, which goes past its violations:
//     record_runs EXECUTABLE sc|tso OUTPUT
#include "drivers/explore/process_runner.hpp"
#include "drivers/system/files.hpp"
#include "tests/fuzz/recording.hpp"

int main(int count, char** arguments) {
    using namespace plait;
    const std::vector<std::string> words(arguments, arguments + count);
    const drivers::Descriptor executable(drivers::checked(
        open(words.at(1).c_str(), O_RDONLY | O_CLOEXEC), "cannot open the program"));
    drivers::Watchdog watchdog;
    drivers::ProcessRunner runner(executable, watchdog);
    runtime::RunRequest request;
    request.schedule.settings.model =
        words.at(2) == "tso" ? runtime::MemoryModel::tso : runtime::MemoryModel::sc;
    std::string bytes;
    for (const auto policy : {runtime::Policy::fair, runtime::Policy::random}) {
        request.policy = policy;
        request.schedule.settings.ends_at_violation =
            policy == runtime::Policy::random ? runtime::no_violation : 0;
        const runtime::Trace trace = runner.run(request);
        fuzz::record(trace, bytes);
        extend(request.schedule.tables, trace);
    }
    drivers::write_file(words.at(3), bytes);
}
