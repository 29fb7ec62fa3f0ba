#include "search/shifts/slope_flow.hpp"

#include <boost/container/flat_map.hpp>
#include <optional>

namespace plait::search {

namespace {

class SlopeFlow {
public:
    SlopeFlow(ShiftDraft& draft, ClassId id)
        : draft_(draft),
          id_(id),
          code_(draft.program.classes[id].code),
          result_(draft.shift.classes[id]),
          slopes_(code_.initial.size()),
          entries_(code_.blocks.size()) {}

    /// A slope only ever goes from unset to known to unknown, so this ends.
    void run() {
        result_ = {std::vector(code_.blocks.size(), true), {}};
        if (!entries_.empty()) {
            entries_[0].emplace();
        }
        do {
            has_changed_ = false;
            for (step_ = 0; step_ < code_.blocks.size(); ++step_) {
                visit(code_.blocks[step_]);
            }
        } while (has_changed_);
        for (step_ = 0; step_ < code_.blocks.size(); ++step_) {
            note_live_registers();
        }
    }

private:
    /// The private cells that are not flat.
    using Cells = boost::container::flat_map<Register, Slope>;

    bool is_cell(Register each) const { return each != 0 && each <= code_.private_cells; }

    Slope slope_at(Home home) const {
        const auto found = draft_.homes.find(home);
        return found != draft_.homes.end() ? found->second : Slope{};
    }

    Slope operator[](Register each) const {
        if (!is_cell(each)) {
            return slopes_[each].value_or(Slope{});
        }
        const auto found = cells_.find(each);
        return found != cells_.end() ? found->second : slope_at({id_, each});
    }

    void require(bool holds) { result_.is_clear[step_] = result_.is_clear[step_] && holds; }

    /// A thread's own shift must not reach shared variables, nor a shared one its first values.
    void propose(Home home, const Slope& slope) {
        const bool can_change =
            home.owner != none || (home.index != none && draft_.counters.is_written[home.index]);
        if (home.owner != draft_.shift.owner || !can_change || slope.form != Slope::Form::exact) {
            return;
        }
        const Program& program = draft_.program;
        const CellId cell = cell_at(program, home);
        Slope stored = slope;
        stored.width = static_cast<std::uint8_t>(program.problem.cells[cell].width);
        if (stored.bits <= stored.width) {
            draft_.homes.try_emplace(home, stored);
        }
    }

    /// Two counters that are compared have to go up together, as those of a ticket lock do.
    void pair_counters(const Instruction& instruction) {
        if (instruction.op != Operator::subtract && instruction.op != Operator::equal) {
            return;
        }
        for (const unsigned side : {0, 1}) {
            const Register other = instruction.from[1 - side];
            const Slope slope = (*this)[instruction.from[side]];
            const Home home = draft_.counters.origins[id_][other];
            if (!slope.is_flat() && (*this)[other].is_flat() && !draft_.is_of_clock &&
                (instruction.op == Operator::equal ||
                 std::ranges::count(draft_.counters.increments, home, &Increment::counter) > 0)) {
                propose(home, slope);
            }
        }
    }

    Slope compute(const Instruction& instruction) {
        SlopedOperands operands;
        bool is_flat = true;
        for (std::size_t index = 0; index < operands.size(); ++index) {
            operands[index].slope = (*this)[instruction.from[index]];
            is_flat &= operands[index].slope.is_flat();
        }
        if (is_flat) {
            return {};
        }
        for (std::size_t index = 0; index < operands.size(); ++index) {
            if (const Register each = instruction.from[index];
                each != 0 && code_.is_constant[each]) {
                operands[index].constant =
                    draft_.program.values.decode(code_.initial[each], instruction.operand_width);
            }
        }
        pair_counters(instruction);
        const Slope slope = slope_of(instruction, operands);
        const std::optional<Slope> in_range =
            draft_.is_of_clock && !slope.is_flat() && !slope.is_whole()
                ? slope_in_range(instruction, operands)
                : std::nullopt;
        const std::pair key(id_,
                            static_cast<std::uint32_t>(&instruction - code_.instructions.data()));
        if (in_range) {
            draft_.shift.checks[key] = {operands[0].slope.step, operands[1].slope.step};
        } else {
            draft_.shift.checks.erase(key);
        }
        return in_range.value_or(slope);
    }

    void assign(Register to, const Slope& slope) {
        if (!is_cell(to)) {
            slopes_[to] = slope;
        } else if (draft_.homes.contains({id_, to})) {
            require(slope == slope_at({id_, to}));
        } else if (slope.is_flat()) {
            cells_.erase(to);
        } else {
            cells_[to] = slope;
        }
    }

    void visit(const Instruction& instruction) {
        const Home variable{none, instruction.target};
        const Slope first = (*this)[instruction.from[0]];
        if (group_of(instruction.opcode) == OpcodeGroup::computation) {
            assign(instruction.to, compute(instruction));
        } else if (instruction.opcode == Opcode::load) {
            assign(instruction.to, slope_at(variable));
        } else if (is_one_of(instruction.opcode, {Opcode::store, Opcode::issue, Opcode::reset})) {
            propose(variable, first);
            require(first == slope_at(variable) && (*this)[instruction.from[1]].is_flat());
        } else {
            require(first.is_flat());
        }
    }

    void merge_cells(std::optional<Cells>& entry) {
        if (!entry) {
            entry = cells_;
            return;
        }
        for (auto& [cell, slope] : *entry) {
            slope = join(slope, (*this)[cell]);
        }
        for (const auto& [cell, slope] : cells_) {
            entry->try_emplace(cell, join(slope, {}));
        }
    }

    void visit(const Block& block) {
        const std::optional<Cells>& entry = entries_[step_];
        if (!entry) {
            return;
        }
        cells_ = *entry;
        for (const Instruction& instruction : block.instructions.of(code_.instructions)) {
            visit(instruction);
        }
        require((*this)[block.selector].is_flat());
        for (const Exit& exit : block.exits.of(code_.exits)) {
            const bool leads_back = exit.target <= step_;
            for (const auto& [parameter, argument] : exit.arguments.of(code_.arguments)) {
                const Slope slope = (*this)[argument];
                const Slope joined = join(slopes_[parameter].value_or(slope), slope);
                has_changed_ |= std::exchange(slopes_[parameter], joined) != joined && leads_back;
            }
            const std::optional<Cells> before = leads_back ? entries_[exit.target] : std::nullopt;
            merge_cells(entries_[exit.target]);
            has_changed_ |= leads_back && before != entries_[exit.target];
        }
    }

    /// A register of unknown slope is left as it is: it can only matter at an obstacle.
    void note_live_registers() {
        const ThreadClass& thread_class = draft_.program.classes[id_];
        cells_ = entries_[step_].value_or(Cells{});
        for (const Register each : thread_class.live[step_].of(thread_class.live_registers)) {
            if (const Slope slope = (*this)[each];
                !slope.is_flat() && slope.form != Slope::Form::unknown) {
                result_.registers[step_].emplace_back(each, slope);
            }
        }
    }

    ShiftDraft& draft_;
    ClassId id_;
    const Code& code_;
    Shift::OfClass& result_;
    /// By register, but for the private cells. Each is set in one place, or is a parameter.
    std::vector<std::optional<Slope>> slopes_;
    /// By step, once a path has come to it.
    std::vector<std::optional<Cells>> entries_;
    StepId step_ = 0;
    Cells cells_;
    bool has_changed_ = false;
};

}  // namespace

void follow_slopes(ShiftDraft& draft, ClassId id) {
    SlopeFlow(draft, id).run();
}

}  // namespace plait::search
