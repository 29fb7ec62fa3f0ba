#include <algorithm>
#include <bit>
#include <stdexcept>

#include "encoder/problem/input_classes.hpp"
#include "encoder/problem/lowering.hpp"

namespace plait::encoder {

Lowering::Lowering(Problem& problem, const Reductions& reductions, const Targets& targets,
                   MemoryMap& memory, Lessons& lessons)
    : problem_(problem),
      graph_(*problem.graph),
      reductions_(reductions),
      targets_(targets),
      memory_(memory),
      lessons_(lessons),
      terms_(problem.terms),
      translate_(graph_, terms_),
      writer_(problem),
      cycles_(graph_, *problem.layout),
      iterations_(graph_, *problem.layout, terms_),
      bounds_(graph_, translate_, problem.settings.unroll),
      folder_(graph_, *problem.layout, *problem.order, cycles_, memory, terms_) {}

void Lowering::run() {
    problem_.threads.resize(problem_.layout->thread_count());
    survey_mutexes();
    if (problem_.has_cycles) {
        survey_births();
    }
    for (const NodeId id : problem_.order->sequence()) {
        node_ = id;
        writer_.begin(id);
        const bool begins_iteration = iterations_.enter(id);
        lower(operation().kind == EventKind::start ? Path{} : arrive(begins_iteration));
    }
    problem_.busy_waits = bounds_.busy_waits();
    problem_.longest_loop = bounds_.longest();
}

Path Lowering::arrive(bool begins_iteration) {
    auto arriving = incoming_.extract(node_);
    if (arriving.empty()) {
        throw std::logic_error("folding rules out an event that a run has reached");
    }
    for (Path& path : arriving.mapped()) {
        iterations_.forget_finished(path);
    }
    const StepId first = writer_.next_step();
    Path path = writer_.merge(std::move(arriving.mapped()));
    if (begins_iteration) {
        iterations_.begin_at(problem_.has_cycles ? writer_.next_step() : first);
        if (problem_.has_cycles) {
            writer_.append(path, {.kind = StepKind::merge});
        }
    }
    return path;
}

void Lowering::lower(Path path) {
    if (is_meeting(operation().kind)) {
        iterations_.note_meeting(path);
    }
    switch (operation().kind) {
        case EventKind::branch: lower_branch(path); return;
        case EventKind::split: lower_split(path); return;
        case EventKind::latch: lower_latch(std::move(path)); return;
        case EventKind::exit:
        case EventKind::assumption_failed: writer_.append(path, {.kind = StepKind::stop}); return;
        case EventKind::end: lower_thread_event(path); return;
        case EventKind::start:
        case EventKind::create:
        case EventKind::join: lower_thread_event(path); break;
        case EventKind::merge: translate_.define(node_, std::exchange(path.values, {})); break;
        case EventKind::header: lower_header(path); break;
        case EventKind::allocate: lower_allocation(path); break;
        case EventKind::choice: lower_choice(path); break;
        case EventKind::input: lower_input(path); break;
        case EventKind::audit:
            if (!lower_audit(path)) {
                return;
            }
            break;
        case EventKind::apply: lower_apply(path); break;
        case EventKind::fence: append_access(path, event_step()); break;
        default:
            if (!lower_addressed(path)) {
                return;
            }
    }
    follow(std::move(path), 0);
}

void Lowering::lower_thread_event(Path& path) {
    Step step = event_step();
    if (operation().subject != 0) {
        step.target = static_cast<ThreadId>(graph_.terms()[operation().subject].constant);
    }
    switch (operation().kind) {
        case EventKind::start: step.kind = StepKind::start; break;
        case EventKind::create: step.kind = StepKind::create; break;
        case EventKind::join:
            step.kind = StepKind::join;
            note_waiting(path, step);
            break;
        default:
            step.kind = StepKind::end;
            note_waiting(path, step);
            for (const auto& [mutex, acquisition] : path.held) {
                // Only a probe needs to know, and each lesson costs another lowering.
                if (const Address key = memory_[mutex].address; !mutexes_.at(key).probes.empty()) {
                    lessons_.abandoned.insert(key);
                }
            }
            for (const CellId alive : memory_.ending_with(node().thread)) {
                write(step, alive, Terms::no);
            }
    }
    iterations_.note_change(path, Terms::yes);
    writer_.append(path, std::move(step));
}

void Lowering::follow(Path path, std::uint64_t direction) {
    const runtime::Edge* edge = node().edge(direction);
    if (edge != nullptr && edge->target != 0) {
        for (const TermId argument : edge->arguments) {
            path.values.push_back(translate_(argument));
        }
        incoming_[edge->target].push_back(std::move(path));
        return;
    }
    if (edge != nullptr && edge->cut) {
        if (bounds_.must_stand(*edge->cut)) {
            problem_.bounds.push_back(*edge->cut);
            writer_.append(path, {.kind = StepKind::stop});
            return;
        }
        bounds_.note_raise(*edge->cut);
        std::uint64_t& reached = problem_.bounds_to_raise[edge->cut->site];
        if (edge->cut->reason == runtime::CutReason::loop) {
            reached = std::max(reached, graph_.context(edge->cut->context).index);
        }
    }
    writer_.end_in_goal(std::move(path), {GoalKind::branch, node_, direction});
}

void Lowering::lower_branch(const Path& path) {
    const TermId condition = translate_(operation().subject);
    if (terms_.is_constant(condition)) {
        bounds_.note_folded_branch(node_);
        follow(path, condition == Terms::yes);
        return;
    }
    bounds_.note_open_branch(node_);
    constexpr std::array<Bits, 1> taken{1};
    std::vector<Path> arms =
        writer_.branch(path, {.selector = condition, .mirrors_event = true}, taken);
    follow(std::move(arms[0]), 1);
    follow(std::move(arms[1]), 0);
}

void Lowering::lower_split(const Path& path) {
    const TermId selector = translate_(operation().subject);
    if (terms_.is_constant(selector)) {
        follow(path, static_cast<std::uint64_t>(terms_[selector].constant));
        return;
    }
    bounds_.note_open_branch(node_);
    std::vector<Bits> values;
    for (const runtime::Edge& edge : node().edges) {
        values.push_back(edge.direction);
    }
    std::vector<Path> arms =
        writer_.branch(path, {.selector = selector, .mirrors_event = true}, values);
    writer_.end_in_goal(std::move(arms.back()), {GoalKind::value, node_});
    for (std::size_t arm = 0; arm < values.size(); ++arm) {
        follow(std::move(arms[arm]), node().edges[arm].direction);
    }
}

/// A thread that has been joined, or is yet to be created, is not asleep. To prefer it is to wake
/// the lowest sleeper, who can be chosen as well. The main thread stays, so that one always does.
std::vector<std::uint64_t> Lowering::possible_sleepers() const {
    const Layout& layout = *problem_.layout;
    std::vector<std::uint64_t> threads;
    for (ThreadId id = 0; id < std::min(layout.thread_count(), runtime::max_width); ++id) {
        const bool is_absent =
            reductions_.phases && id != 0 && !layout.nodes(id).empty() &&
            (problem_.order->precedes(node_, layout.nodes(id)[0]) ||
             (layout.end_of(id) != 0 && problem_.order->precedes(layout.end_of(id), node_)));
        if (!is_absent) {
            threads.push_back(id);
        }
    }
    return threads;
}

void Lowering::lower_choice(Path& path) {
    const bool is_of_thread = operation().alternatives == runtime::among_threads;
    const std::uint32_t count = is_of_thread ? runtime::max_width : operation().alternatives;
    TermId chosen = problem_.fresh_variable(std::bit_width(count - 1));
    Step choice{
        .kind = StepKind::choice, .target = count, .mirrors_event = true, .parameters = {chosen}};
    if (is_of_thread) {
        std::vector<std::uint64_t> threads = possible_sleepers();
        choice.target = static_cast<std::uint32_t>(threads.size());
        if (threads.back() >= threads.size()) {
            chosen = choose_among(problem_, choice, std::move(threads));
        }
    }
    writer_.append(path, std::move(choice));
    translate_.define(node_, {chosen});
}

void Lowering::lower_apply(Path& path) {
    const unsigned width = operation().result_width;
    const runtime::FunctionTable& rows = graph_.rows(operation().function);
    std::vector<TermId> arguments;
    std::vector<Bits> constants;
    for (const TermId argument : node().arguments) {
        arguments.push_back(translate_(argument));
        if (terms_.is_constant(arguments.back())) {
            constants.push_back(terms_[arguments.back()].constant);
        }
    }
    if (constants.size() == arguments.size()) {
        translate_.define(node_, {terms_.constant(width, rows.at(constants))});
        return;
    }
    TermId known = Terms::no;
    TermId result = 0;
    for (const auto& [inputs, output] : rows) {
        TermId matches = Terms::yes;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            matches =
                terms_.both(matches, terms_.with(Operator::equal, arguments[index], inputs[index]));
        }
        if (matches != Terms::no) {
            const TermId value = terms_.constant(width, output);
            result = result == 0 ? value : terms_.select(matches, value, result);
            known = terms_.either(known, matches);
        }
    }
    // The result gets a variable, so that slicing can tell whether a new row would matter.
    const StepId check = writer_.next_step();
    writer_.leave_if(path, terms_.negate(known), {GoalKind::function_row, node_});
    const bool checks = writer_.next_step() != check;
    path.values = {result};
    path = writer_.merge({std::move(path)}, true);
    if (checks) {
        problem_.threads[node().thread][check].guards = path.values[0];
    }
    translate_.define(node_, std::exchange(path.values, {}));
}

}  // namespace plait::encoder
