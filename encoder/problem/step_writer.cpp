#include "encoder/problem/step_writer.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace plait::encoder {

void StepWriter::append(Path& path, Step step) {
    if (path.step != none) {
        steps()[path.step].next[path.transfer].target = next_step();
    }
    step.node = node_;
    if (step.next.empty() && step.kind != StepKind::end && !is_sink(step.kind)) {
        step.next.emplace_back();
    }
    path.step = next_step();
    path.transfer = 0;
    steps().push_back(std::move(step));
}

std::vector<Path> StepWriter::branch(const Path& path, Step step, std::span<const Bits> values) {
    step.kind = StepKind::branch;
    for (const Bits value : values) {
        step.next.push_back({value});
    }
    step.next.emplace_back();
    Path trunk = path;
    append(trunk, std::move(step));
    std::vector<Path> arms(values.size() + 1, trunk);
    for (std::uint32_t arm = 0; arm < arms.size(); ++arm) {
        arms[arm].transfer = arm;
    }
    return arms;
}

Path StepWriter::merge(std::vector<Path> paths, bool keeps_values) {
    if (paths.size() == 1 && !keeps_values) {
        return std::move(paths[0]);
    }
    Terms& terms = problem_.terms;
    Step step{.kind = StepKind::merge};
    std::map<std::vector<TermId>, TermId> parameters;
    const auto joined = [&](auto term_of) {
        std::vector<TermId> arguments(paths.size());
        std::ranges::transform(paths, arguments.begin(), term_of);
        if (!keeps_values && std::ranges::count(arguments, arguments[0]) == std::ssize(arguments)) {
            return arguments[0];
        }
        TermId& parameter = parameters[arguments];
        if (parameter == 0) {
            parameter = problem_.fresh_variable(terms.width(arguments[0]));
            step.parameters.push_back(parameter);
            for (std::size_t index = 0; index < paths.size(); ++index) {
                steps()[paths[index].step].next[paths[index].transfer].arguments.push_back(
                    arguments[index]);
            }
        }
        return parameter;
    };

    Path result;
    for (std::size_t position = 0; position < paths[0].values.size(); ++position) {
        result.values.push_back(
            joined([position](const Path& path) { return path.values[position]; }));
    }
    keeps_values = false;
    for (const Path& path : paths) {
        result.changed.insert(path.changed.begin(), path.changed.end());
        result.blocks.insert(path.blocks.begin(), path.blocks.end());
        result.held.insert(path.held.begin(), path.held.end());
        steps()[path.step].next[path.transfer].target = next_step();
    }
    for (const auto map : {&Path::changed, &Path::blocks}) {
        for (auto& [iteration, term] : result.*map) {
            term = joined([&, zero = terms.constant(terms.width(term), 0)](const Path& path) {
                const auto found = (path.*map).find(iteration);
                return found != (path.*map).end() ? found->second : zero;
            });
        }
    }
    for (auto& [mutex, term] : result.held) {
        term = joined([&](const Path& path) { return held(path, mutex); });
        if (std::ranges::all_of(paths, [&](const Path& path) {
                return is_held(held(path, mutex)) == Terms::yes;
            })) {
            surely_held_.insert(term);
        }
    }
    append(result, std::move(step));
    return result;
}

std::vector<TermId> StepWriter::append_header(Path& path) {
    std::vector<TermId> parameters;
    parameters.reserve(path.values.size());
    for (const TermId value : path.values) {
        parameters.push_back(problem_.fresh_variable(problem_.terms.width(value)));
    }
    steps()[path.step].next[path.transfer].arguments = std::exchange(path.values, {});
    append(path, {.kind = StepKind::merge, .parameters = parameters});
    return parameters;
}

void StepWriter::end_in_goal(Path path, const Goal& goal) {
    append(path, {.kind = StepKind::goal, .target = problem_.add_goal(goal)});
}

bool StepWriter::leave_if(Path& path, TermId condition, const Goal& goal) {
    if (condition == Terms::yes) {
        end_in_goal(path, goal);
        return false;
    }
    if (condition != Terms::no) {
        constexpr std::array<Bits, 1> holds{1};
        std::vector<Path> arms = branch(path, {.selector = condition}, holds);
        end_in_goal(std::move(arms[0]), goal);
        path = std::move(arms[1]);
    }
    return true;
}

TermId StepWriter::held(const Path& path, CellId mutex) {
    const auto found = path.held.find(mutex);
    return found != path.held.end() ? found->second : problem_.terms.constant(position_width, 0);
}

TermId StepWriter::is_held(TermId acquisition) {
    return surely_held_.contains(acquisition)
               ? Terms::yes
               : problem_.terms.with(Operator::not_equal, acquisition, 0);
}

}  // namespace plait::encoder
