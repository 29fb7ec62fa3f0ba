#include "runtime/native/test_description.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace plait::runtime {

namespace {

constexpr std::int64_t most_choices = 64;

using DescribedOperation = TestDescription::Operation;

bool is_for(const DescribedOperation& operation, std::int64_t caller) {
    return operation.thread == 0 || operation.thread == caller + 1;
}

std::string mistake_in(const DescribedOperation& operation, const TestDescription& test) {
    if (operation.call == 0) {
        return "has no `call`";
    }
    if ((operation.model != 0) != (test.create_model != 0)) {
        return operation.model != 0 ? "has a `model`, so the test needs `create_model`"
                                    : "needs a `model`, since the test has `create_model`";
    }
    if (operation.arguments < unique_arguments) {
        return "has a negative number of `arguments`";
    }
    if (operation.thread < 0 || operation.thread > test.threads) {
        return fmt::format("is for thread {}, but the threads are 1 to {}", operation.thread,
                           test.threads);
    }
    return {};
}

std::string mistake_for(std::int64_t caller, const TestDescription& test) {
    std::int64_t choices = 0;
    for (const DescribedOperation& operation : test.operations) {
        choices += is_for(operation, caller) ? std::max<std::int64_t>(operation.arguments, 1) : 0;
    }
    if (choices == 0) {
        return fmt::format("the test has no operation that thread {} may call", caller + 1);
    }
    if (choices > most_choices) {
        return fmt::format("a thread may choose among at most {} calls; try fewer arguments",
                           most_choices);
    }
    return {};
}

}  // namespace

std::string TestDescription::find_mistake() const {
    if (threads < 1 || threads > most_callers || calls < 1 || calls > most_calls_each) {
        return fmt::format(
            "a test takes 1 to {} `threads` and 1 to {} `calls`, but this one has {} and {}",
            most_callers, most_calls_each, threads, calls);
    }
    if (create == 0) {
        return "the test has no `create`";
    }
    for (const Operation& operation : operations) {
        if (operation.name.empty()) {
            return "an operation has no `name`";
        }
        if (const std::string mistake = mistake_in(operation, *this); !mistake.empty()) {
            return fmt::format("the operation '{}' {}", operation.name, mistake);
        }
    }
    for (std::int64_t caller = 0; caller < threads; ++caller) {
        if (std::string mistake = mistake_for(caller, *this); !mistake.empty()) {
            return mistake;
        }
    }
    return {};
}

bool TestDescription::has_roles() const {
    return std::ranges::any_of(operations, [](const Operation& each) { return each.thread != 0; });
}

bool TestDescription::has_waits() const {
    return std::ranges::any_of(operations, &Operation::may_wait);
}

linearizability::Plan TestDescription::plan(CallCounts quotas) const {
    linearizability::Plan result;
    const auto menu_at = [&](std::int64_t caller, std::int64_t position) {
        linearizability::Menu menu;
        for (std::uint32_t index = 0; index < operations.size(); ++index) {
            const Operation& operation = operations[index];
            const bool is_unique = operation.arguments == unique_arguments;
            const std::int64_t last =
                is_unique ? caller * calls + position + 1 : operation.arguments;
            for (std::int64_t argument = is_unique ? last : std::min<std::int64_t>(last, 1);
                 is_for(operation, caller) && argument <= last; ++argument) {
                menu.push_back(result.id_of({index, argument}));
            }
        }
        return menu;
    };
    result.menus.resize(threads);
    for (unsigned caller = 0; caller < threads; ++caller) {
        const std::int64_t quota = quotas != 0 ? count_for(quotas, caller) : calls;
        for (std::int64_t position = 0; position < std::min(quota, calls); ++position) {
            result.menus[caller].push_back(menu_at(caller, position));
        }
    }
    return result;
}

TestRecord TestDescription::record(bool is_causal) const {
    TestRecord result{.callers = static_cast<std::uint8_t>(threads),
                      .calls_each = static_cast<std::uint8_t>(calls),
                      .operation_count = static_cast<std::uint8_t>(operations.size()),
                      .has_roles = has_roles(),
                      .has_waits = has_waits(),
                      .has_model = create_model != 0,
                      .is_causal = is_causal,
                      .names = {},
                      .arguments = {}};
    for (std::size_t index = 0; index < operations.size(); ++index) {
        operations[index].name.copy(result.names[index].data(), result.names[index].size() - 1);
        result.arguments[index] = static_cast<std::int8_t>(operations[index].arguments);
    }
    return result;
}

}  // namespace plait::runtime
