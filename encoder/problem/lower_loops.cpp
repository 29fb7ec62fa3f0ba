#include <algorithm>
#include <array>
#include <utility>

#include "encoder/analysis/lent_objects.hpp"
#include "encoder/problem/lowering.hpp"

namespace plait::encoder {

void Lowering::survey_births() {
    lent_objects_ = find_lent_objects(graph_, targets_, lessons_.varying);
    for (CellId cell = 0; cell < memory_.size(); ++cell) {
        const runtime::GraphObject* object = memory_[cell].object;
        for (ContextId context = object != nullptr ? object->birth : 0; context != 0;
             context = graph_.context(context).parent) {
            cells_born_in_[context].push_back(cell);
        }
    }
}

/// Until a run has gone round, the phis keep what they enter with.
void Lowering::lower_header(Path& path) {
    bounds_.note_header(node_);
    const ContextId iteration = node().context;
    // Nothing around it is taken for a stutter, since to watch a counter would keep it from being
    // sliced away. Those loops become cyclic in turn.
    iterations_.note_change(path, Terms::yes);
    headers_[iteration] = {writer_.next_step(), path.held};
    translate_.define(node_, cycles_.repeats(iteration) ? writer_.append_header(path)
                                                        : std::exchange(path.values, {}));
}

std::optional<Path> Lowering::go_on_if(Path path, TermId goes_on) {
    if (goes_on == Terms::no) {
        return path;
    }
    // The runtime has to be told to go on where only the graph shows why; see `note_write`.
    const Step latch{.kind = StepKind::branch, .selector = goes_on, .mirrors_event = true};
    if (goes_on == Terms::yes) {
        writer_.append(path, latch);
        follow(std::move(path), 1);
        return std::nullopt;
    }
    constexpr std::array<Bits, 1> stays{0};
    std::vector<Path> arms = writer_.branch(path, latch, stays);
    follow(std::move(arms[1]), 1);
    return std::move(arms[0]);
}

void Lowering::lower_latch(Path path) {
    if (operation().cyclic) {
        lower_lap(std::move(path));
        return;
    }
    bounds_.note_latch(node_);
    if (lessons_.selecting.contains(node().context)) {
        // Dropping the iteration would drop the selected access, which a later one may race with.
        const CellId selection = memory_.selection_cell(node().thread);
        const TermId selected = problem_.fresh_variable(1);
        writer_.append(path,
                       {.reads = {{selection, selected}}, .writes = {{selection, Terms::no}}});
        iterations_.note_change(path, selected);
    }
    const TermId goes_on =
        terms_.either(translate_(operation().subject), iterations_.has_changed(path));
    if (std::optional<Path> stuttering = go_on_if(std::move(path), goes_on)) {
        lower_stutter(std::move(*stuttering));
    }
}

void Lowering::lower_stutter(Path path) {
    // Most loops never stutter, as when they walk a list; and a possible wait costs a deadlock
    // goal.
    if (reductions_.lazy_stutters && !graph_.has_stuttered(node().site)) {
        writer_.end_in_goal(std::move(path), {GoalKind::branch, node_, 0});
    } else if (problem_.has_cycles) {
        lead_back(path, iterations_.first_step(), {});
    } else {
        Step stutter{.kind = StepKind::stutter, .target = iterations_.first_step()};
        note_waiting(path, stutter);
        writer_.append(path, std::move(stutter));
    }
}

TermId Lowering::has_other_locks(const Path& path, const Header& header) {
    const Path entering{.changed = {}, .blocks = {}, .held = header.held, .values = {}};
    TermId differs = Terms::no;
    for (const TermMap<CellId>* held : {&path.held, &header.held}) {
        for (const auto& [mutex, acquisition] : *held) {
            differs = terms_.either(
                differs,
                terms_.binary(Operator::bit_xor, writer_.is_held(writer_.held(path, mutex)),
                              writer_.is_held(writer_.held(entering, mutex))));
        }
    }
    return differs;
}

void Lowering::lower_lap(Path path) {
    const Header& header = headers_.at(node().context);
    const TermId goes_on =
        terms_.either(iterations_.leaves_something(path), has_other_locks(path, header));
    std::optional<Path> lapping = go_on_if(std::move(path), goes_on);
    if (!lapping) {
        return;
    }
    const runtime::Edge* back = node().edge(0);
    if (back == nullptr) {
        writer_.end_in_goal(std::move(*lapping), {GoalKind::branch, node_, 0});
        return;
    }
    std::vector<TermId> arguments;
    arguments.reserve(back->arguments.size());
    for (const TermId argument : back->arguments) {
        arguments.push_back(translate_(argument));
    }
    lead_back(*lapping, header.step, std::move(arguments));
}

/// The objects that began in the iteration have ended, and the next lap makes them anew.
void Lowering::lead_back(Path& path, StepId header, std::vector<TermId> arguments) {
    Step renewal;
    for (const CellId cell : cells_born_in_[node().context]) {
        renewal.writes.push_back(
            {cell, terms_.constant(memory_[cell].width, memory_[cell].initial)});
    }
    if (!renewal.writes.empty()) {
        writer_.append(path, std::move(renewal));
    }
    writer_.append(path,
                   {.kind = StepKind::back_edge, .next = {{0, header, std::move(arguments)}}});
}

}  // namespace plait::encoder
