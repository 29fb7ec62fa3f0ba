#include "tests/differential/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tests/differential/printer.hpp"

namespace plait::differential {
namespace {

/// Whether some fence has this order, or a stronger one.
bool has_fence(const Program& program, Order order) {
    bool found = false;
    for (const Function& function : program.functions) {
        for_each_statement(function.body, [&](const Statement& statement) {
            found |= statement.action == Action::fence &&
                     (statement.order == order || statement.order >= Order::acq_rel);
        });
    }
    return found;
}

/// Fences can synchronise through a shared count, whose stores must then be buffered.
bool fills_buffer_idly(const Trial& trial) {
    return trial.truth.endless.shares_count && trial.model == Model::tso && trial.races &&
           has_fence(trial.program, Order::release) && has_fence(trial.program, Order::acquire);
}

/// Whether some loop is beyond what the trial's options can close.
bool may_reach_bound(const Trial& trial) {
    const auto has = [&](std::string_view word) {
        return std::ranges::count(trial.options, word) != 0;
    };
    const Effects& endless = trial.truth.endless;
    const bool unrolls = has("sat") || has("--no-cycles") || has("--no-idle-values");
    return endless.grows || (endless.changes && unrolls) ||
           (endless.counts_idly && has("--no-slicing")) || fills_buffer_idly(trial);
}

}  // namespace

std::set<std::string> right_answers(const Trial& trial) {
    const Truth& truth = trial.truth;
    std::set<std::string> answers = truth.violations;
    answers.insert(truth.arguable.begin(), truth.arguable.end());
    answers.erase(trial.ignored);
    if (truth.violations.size() == truth.violations.count(trial.ignored)) {
        // Without an outcome, assumptions or what is ignored stop every run.
        answers.insert(truth.outcomes.empty() ? "incomplete" : "verified");
    }
    if (may_reach_bound(trial)) {
        answers.insert("incomplete");
    }
    return answers;
}

std::optional<Disagreement> compare(const Trial& trial, const Answer& answer) {
    const Truth& truth = trial.truth;
    const std::set<std::string> right = right_answers(trial);
    if (!right.contains(answer.word == "timeout" ? "incomplete" : answer.word)) {
        return Disagreement{
            fmt::format("{} instead of {}", answer.word,
                        truth.violations.empty() ? "no violation" : "a reachable violation"),
            fmt::format("expected {}; {}", fmt::join(right, " or "), answer.detail)};
    }
    if (answer.violation && answer.replayed != answer.word) {
        return Disagreement{fmt::format("{} replays as {}", answer.word, answer.replayed)};
    }
    std::set<std::string> impossible = answer.outputs;
    for (const Outcome& outcome : truth.outcomes) {
        impossible.erase(output_of(outcome));
    }
    if (!impossible.empty()) {
        return Disagreement{"reached an impossible outcome", *impossible.begin()};
    }
    if (answer.word == "verified") {
        for (const Outcome& outcome : truth.outcomes) {
            if (!answer.outputs.contains(output_of(outcome))) {
                return Disagreement{"verified without reaching an outcome", output_of(outcome),
                                    outcome};
            }
        }
    }
    return std::nullopt;
}

std::vector<std::string> flags_of(const Trial& trial) {
    std::vector<std::string> flags = trial.options;
    if (!trial.races) {
        flags.emplace_back("--no-races");
    }
    if (trial.program.weak_failures) {
        flags.emplace_back("--weak-cas-failures");
    }
    if (trial.program.spurious_wakeups) {
        flags.emplace_back("--spurious-wakeups");
    }
    // Any bound will be reached, and a low one is reached sooner.
    if (may_reach_bound(trial)) {
        flags.insert(flags.end(), {"--unroll", "4"});
    }
    return flags;
}

std::string print_case(const Trial& trial, const std::optional<Disagreement>& disagreement) {
    std::string title = "A generated program.";
    std::optional<Outcome> missed;
    if (disagreement) {
        title = fmt::format("plait: {} ({}).", disagreement->sort, disagreement->detail);
        std::ranges::replace(title, '\n', ' ');
        missed = disagreement->missed;
    }
    return fmt::format("// {}\n// expect: {}={}\n// flags: {}\n{}", title, name_of(trial.model),
                       missed ? "assertion" : fmt::to_string(fmt::join(right_answers(trial), "|")),
                       fmt::join(flags_of(trial), " "),
                       print_c(trial.program, trial.truth.outcomes, missed));
}

}  // namespace plait::differential
