// The two halves of one instrumented run, for differential.py:
//     run_once print OUTPUT.c SOURCE.c [FLAG...]
//     run_once run EXECUTABLE
// `run` passes on the program's output and exit status, and explains any other ending.
#include <fcntl.h>

#include <cstdlib>
#include <iostream>
#include <span>

#include "drivers/explore/process_runner.hpp"
#include "drivers/system/files.hpp"
#include "frontend/instrument.hpp"

namespace {

using namespace plait;

constexpr int did_not_complete = 125;

int print(const std::vector<std::string>& words) {
    frontend::Input input;
    input.library = PLAIT_LIBRARY;
    input.lowers_c_as_cxx = std::getenv("PLAIT_LOWER_C_AS_CXX") != nullptr;
    input.files.push_back({words.at(3), {words.begin() + 4, words.end()}, {}});
    drivers::write_file(words[2], frontend::instrument(input).source);
    return 0;
}

int run(const std::string& path) {
    const drivers::Descriptor executable(
        drivers::checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot open the program"));
    drivers::Watchdog watchdog;
    drivers::ProcessRunner runner(executable, watchdog);
    runtime::RunRequest request;
    request.detailed = true;
    const runtime::Trace trace = runner.run(request);
    std::cout << std::string_view(trace.output.data(), trace.output.size());
    if (trace.outcome.ending == runtime::Ending::completed) {
        return trace.outcome.exit_status;
    }
    std::cerr << "ending " << static_cast<int>(trace.outcome.ending) << ", violation "
              << static_cast<int>(trace.outcome.violation) << ": " << trace.outcome.message();
    for (const runtime::Remark& remark : trace.remarks) {
        std::cerr << " (site " << remark.site << ")";
    }
    std::cerr << "\n";
    return did_not_complete;
}

}  // namespace

int main(int count, char** arguments) {
    const std::vector<std::string> words(arguments, arguments + count);
    return words.at(1) == "print" ? print(words) : run(words.at(2));
}
