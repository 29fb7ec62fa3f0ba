#include "search/symmetry/forgetting.hpp"

namespace plait::search {

namespace {

/// By place.
std::vector<bool> run_main_alone(Machine& machine, Packer& packer, const Locals& locals,
                                 LocalId main) {
    const Code& code = machine.program().roles[0].code;
    std::vector<bool> is_read(machine.program().initial.size());
    while (locals[main].status == Status::running) {
        const Turn turn = locals[main].buffered != 0 ? machine.commit(main) : machine.run(main);
        for (const Contact& contact : machine.contacts(turn)) {
            if (const Instruction& step = code.instructions[contact.instruction];
                step.opcode == Opcode::load) {
                is_read[step.target] = true;
            }
        }
        const std::span<const Outcome> outcomes = machine.outcomes(turn);
        const auto onward = std::ranges::find(outcomes, Result::moves, &Outcome::result);
        if (onward == outcomes.end()) {
            break;
        }
        const Change change = machine.change(main, *onward);
        main = change.to;
        machine.load(packer.pack(machine.state(), change));
    }
    return is_read;
}

}  // namespace

State forget_unread(Machine& machine, Packer& packer, const Locals& locals, Pages& pages) {
    State state = machine.state();
    LocalId main = none;
    for (const Group& group : state.groups) {
        if (const Local& local = locals[group.local]; local.role == 0) {
            main = group.local;
        } else if (local.status != Status::ended) {
            return state;
        }
    }
    const std::vector<bool> is_read = run_main_alone(machine, packer, locals, main);
    const std::vector<Cell>& cells = machine.program().problem.cells;
    for (std::uint32_t page = 0; page < state.pages.size(); ++page) {
        const Words stored = pages.contents(state.pages[page]);
        std::vector<Word> values(stored.begin(), stored.end());
        for (auto value = values.begin(); const Place place : pages.places_in(page)) {
            if (place < cells.size() && cells[place].kind == CellKind::data && !is_read[place]) {
                *value = forgotten;
            }
            ++value;
        }
        state.pages[page] = pages.word_for(values);
    }
    return state;
}

}  // namespace plait::search
