#include "search/shifts/counters.hpp"

namespace plait::search {

namespace {

class CounterFinder {
public:
    CounterFinder(const Program& program, ClassId id, Counters& counters)
        : program_(program),
          id_(id),
          code_(program.classes[id].code),
          counters_(counters),
          origins_(counters.origins.emplace_back(code_.initial.size())),
          sums_(code_.initial.size()) {}

    void run() {
        for (Register cell = 1; cell <= code_.private_cells; ++cell) {
            origins_[cell] = {id_, cell};
        }
        for (const Block& block : code_.blocks) {
            for (const Instruction& instruction : block.instructions.of(code_.instructions)) {
                visit(instruction);
            }
            for (const Exit& exit : block.exits.of(code_.exits)) {
                for (const auto& [parameter, argument] : exit.arguments.of(code_.arguments)) {
                    if (origins_[parameter] == Home{}) {
                        pass_on(parameter, argument);
                    }
                }
            }
        }
    }

private:
    void pass_on(Register to, Register from) {
        origins_[to] = origins_[from];
        sums_[to] = sums_[from];
    }

    void visit(const Instruction& instruction) {
        const auto [first, second, third] = instruction.from;
        const bool is_select = instruction.opcode == Opcode::select;
        const Operator op = instruction.op;
        if (instruction.opcode == Opcode::load) {
            origins_[instruction.to] = {none, instruction.target};
        } else if (is_one_of(instruction.opcode, {Opcode::store, Opcode::issue})) {
            counters_.is_written[instruction.target] = true;
            note_write({none, instruction.target}, first, instruction.step);
        } else if (instruction.to != 0 && instruction.to <= code_.private_cells) {
            note_write({id_, instruction.to}, is_select ? second : first, instruction.step);
        } else if (is_select) {
            pass_on(instruction.to, second);
        } else if (op == Operator::add && code_.is_constant[second]) {
            pass_on(instruction.to, first);
            sums_[instruction.to] = &instruction;
        } else if (op == Operator::resize || op == Operator::sign_extend ||
                   (instruction.opcode == Opcode::copy && instruction.to != 0)) {
            pass_on(instruction.to, first);
        }
    }

    void note_write(Home home, Register value, StepId step) {
        if (const Instruction* sum = sums_[value];
            sum != nullptr && origins_[value] == home && program_.classes[id_].is_in_cycle(step)) {
            const Bits addend = program_.values.decode(code_.initial[sum->from[1]], sum->width);
            const CellId cell = cell_at(program_, home);
            counters_.increments.push_back(
                {home, addend & -addend, program_.problem.cells[cell].width, id_, step});
        }
    }

    const Program& program_;
    ClassId id_;
    const Code& code_;
    Counters& counters_;
    std::vector<Home>& origins_;
    /// By register: the addition that it has come through.
    std::vector<const Instruction*> sums_;
};

}  // namespace

Counters::Counters(const Program& program) : is_written(program.initial.size()) {
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        CounterFinder(program, id, *this).run();
    }
}

}  // namespace plait::search
