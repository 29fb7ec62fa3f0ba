#include "tests/differential/checker.hpp"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

#include <array>
#include <filesystem>

#include "drivers/files.hpp"
#include "tests/differential/printer.hpp"

namespace plait::differential {
namespace {

namespace fs = std::filesystem;

std::string text_at(const llvm::json::Object& object, llvm::StringRef key) {
    return object.getString(key).value_or("").str();
}

/// Sets `schedule` if the report names one.
Answer invoke(std::vector<std::string> words, const fs::path& report_file, std::string& schedule) {
    words.insert(words.end(), {"--json", report_file});
    const std::array<std::optional<llvm::StringRef>, 3> nowhere{"", "", ""};
    std::string failure;
    const int status = llvm::sys::ExecuteAndWait(
        words.front(), std::vector<llvm::StringRef>(words.begin(), words.end()), std::nullopt,
        nowhere, 0, 0, &failure);
    if (status < 0 || !fs::exists(report_file)) {
        return {"no report", fmt::format("exit status {} {}", status, failure)};
    }
    auto parsed = llvm::json::parse(drivers::read_file(report_file));
    if (!parsed) {
        return {"no report", llvm::toString(parsed.takeError())};
    }
    const llvm::json::Object& report = *parsed->getAsObject();
    Answer answer{text_at(report, "verdict"), text_at(report, "reason")};
    if (answer.word == "violation") {
        const llvm::json::Object& violation = *report.getArray("violations")->front().getAsObject();
        answer = {text_at(violation, "kind"), text_at(violation, "message"), true};
        schedule = text_at(violation, "schedule");
    }
    if (const llvm::json::Array* outputs = report.getArray("outputs")) {
        for (const llvm::json::Value& output : *outputs) {
            answer.outputs.insert(output.getAsString().value_or("").rtrim().str());
        }
    }
    return answer;
}

}  // namespace

Answer ask(const std::string& plait, const Trial& trial, int timeout_seconds) {
    const drivers::TemporaryFolder folder;
    const fs::path source = folder.path() / "program.c";
    drivers::write_file(source, print_c(trial.program, trial.truth.outcomes));
    std::vector<std::string> words = flags_of(trial);
    words.insert(words.begin(),
                 {plait, "check", source, "--model", name_of(trial.model), "--list-outputs",
                  "--out", folder.path(), "--timeout", std::to_string(timeout_seconds)});
    std::string schedule;
    Answer answer = invoke(words, folder.path() / "check.json", schedule);
    if (answer.violation) {
        answer.replayed =
            invoke({plait, "replay", schedule}, folder.path() / "replay.json", schedule).word;
    }
    return answer;
}

}  // namespace plait::differential
