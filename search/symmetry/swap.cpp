#include "search/symmetry/swap.hpp"

namespace plait::search {

namespace {

/// Sets `entry` if it is still open; false if it holds something else.
bool agree(std::uint32_t& entry, std::uint32_t value) {
    entry = entry == none ? value : entry;
    return entry == value;
}

/// Walks a class's code and its image side by side. They are in the same order but for the arms of
/// a branch on an address.
class Matcher {
public:
    Matcher(const Program& program, Swap& swap, ClassId class_id)
        : program_(program),
          swap_(swap),
          class_(program.classes[class_id]),
          image_(program.classes[swap.image_of(class_id)]),
          steps_(swap.steps[class_id]),
          registers_(swap.registers[class_id]),
          origins_(image_.code.initial.size(), none) {
        steps_.assign(class_.code.blocks.size(), none);
        registers_.assign(class_.code.initial.size(), none);
    }

    bool run() {
        if (!steps_.empty()) {
            steps_[0] = 0;
        }
        for (StepId id = 0; id < steps_.size(); ++id) {
            if (steps_[id] == none || !match_block(id)) {
                return false;
            }
        }
        const auto is_result = [this](Register result) {
            return std::ranges::count(image_.results, registers_[result]) > 0;
        };
        return class_.only_reads == image_.only_reads && class_.is_joined == image_.is_joined &&
               std::ranges::all_of(class_.results, is_result);
    }

private:
    Word swapped(Word word) const { return program_.address_ranges.swapped(word, swap_.member); }

    bool match_register(Register own, Register other) {
        if (class_.code.is_constant[own] || image_.code.is_constant[other]) {
            return class_.code.is_constant[own] == image_.code.is_constant[other] &&
                   swapped(class_.code.initial[own]) == image_.code.initial[other];
        }
        return agree(registers_[own], other) && agree(origins_[other], own);
    }

    bool match_instruction(const Instruction& own, const Instruction& other) {
        const auto shape = [](const Instruction& each) {
            const std::uint32_t clock = each.opcode == Opcode::recall ? each.target : 0;
            return std::tuple(each.opcode, each.op, each.width, each.operand_width, each.amount,
                              clock);
        };
        return shape(own) == shape(other) && group_of(own.opcode) != OpcodeGroup::thread &&
               (!targets_variable(own.opcode) ||
                (agree(swap_.variables[own.target], other.target) &&
                 agree(swap_.variables[other.target], own.target))) &&
               match_register(own.to, other.to) &&
               std::ranges::equal(own.from, other.from, [this](Register first, Register second) {
                   return match_register(first, second);
               });
    }

    bool match_exits(std::span<const Exit> own, std::span<const Exit> others) {
        const auto match_argument = [this](const auto& first, const auto& second) {
            return match_register(first.first, second.first) &&
                   match_register(first.second, second.second);
        };
        return own.size() == others.size() && std::ranges::all_of(own, [&](const Exit& exit) {
                   const auto last = others.end() - 1;
                   const auto other = &exit == &own.back()
                                          ? last
                                          : std::ranges::find(others.begin(), last,
                                                              swapped(exit.value), &Exit::value);
                   return (other == last) == (&exit == &own.back()) &&
                          agree(steps_[exit.target], other->target) &&
                          std::ranges::equal(exit.arguments.of(class_.code.arguments),
                                             other->arguments.of(image_.code.arguments),
                                             match_argument);
               });
    }

    bool match_block(StepId id) {
        const Block& own = class_.code.blocks[id];
        const Block& other = image_.code.blocks[steps_[id]];
        const auto shape = [this](const ThreadClass& thread_class, StepId step) {
            const Block& block = thread_class.code.blocks[step];
            return std::tuple(block.kind, block.pauses, block.only_races, block.is_race,
                              block.guesses, block.serves, block.may_spin, block.is_dead_end,
                              block.is_weak, block.transaction,
                              program_.problem[{thread_class.members[0], step}].transaction);
        };
        const auto same_side = [](const RaceSide& first, const RaceSide& second) {
            return first.writes == second.writes && first.plain == second.plain;
        };
        return shape(class_, id) == shape(image_, steps_[id]) &&
               (class_.stage.empty() || steps_[class_.stage[id]] == image_.stage[steps_[id]]) &&
               (own.iteration == none || steps_[own.iteration] == other.iteration) &&
               std::ranges::equal(own.sides.of(class_.code.sides),
                                  other.sides.of(image_.code.sides), same_side) &&
               std::ranges::equal(own.instructions.of(class_.code.instructions),
                                  other.instructions.of(image_.code.instructions),
                                  [this](const Instruction& first, const Instruction& second) {
                                      return match_instruction(first, second);
                                  }) &&
               match_register(own.selector, other.selector) &&
               match_exits(own.exits.of(class_.code.exits), other.exits.of(image_.code.exits));
    }

    const Program& program_;
    Swap& swap_;
    const ThreadClass& class_;
    const ThreadClass& image_;
    std::vector<StepId>& steps_;
    std::vector<Register>& registers_;
    /// The inverse of `registers_`.
    std::vector<Register> origins_;
};

}  // namespace

bool complete_swap(const Program& program, Swap& swap) {
    swap.variables.assign(program.initial.size(), none);
    swap.steps.resize(program.classes.size());
    swap.registers.resize(program.classes.size());
    // The two themselves are the most likely to differ.
    if (!Matcher(program, swap, swap.first).run()) {
        return false;
    }
    for (ClassId class_id = 1; class_id < program.classes.size(); ++class_id) {
        if (class_id != swap.first && !Matcher(program, swap, class_id).run()) {
            return false;
        }
    }
    for (SharedVariable variable = 0; variable < swap.variables.size(); ++variable) {
        const SharedVariable image = swap.variables[variable];
        if (image != none &&
            program.address_ranges.swapped(program.initial[variable], swap.member) !=
                program.initial[image]) {
            return false;
        }
    }
    return true;
}

}  // namespace plait::search
