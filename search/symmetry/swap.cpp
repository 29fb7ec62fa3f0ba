#include "search/symmetry/swap.hpp"

namespace plait::search {

namespace {

/// Sets `entry` if it is still open; false if it holds something else.
bool agree(std::uint32_t& entry, std::uint32_t value) {
    entry = entry == none ? value : entry;
    return entry == value;
}

/// Walks a role's code and its image side by side. They are in the same order but for the arms of a
/// branch on an address.
class Matcher {
public:
    Matcher(const Program& program, Swap& swap, RoleId role)
        : program_(program),
          swap_(swap),
          role_(program.roles[role]),
          image_(program.roles[swap.image_of(role)]),
          steps_(swap.steps[role]),
          registers_(swap.registers[role]),
          origins_(image_.code.initial.size(), none) {
        steps_.assign(role_.code.blocks.size(), none);
        registers_.assign(role_.code.initial.size(), none);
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
        const auto is_result = [this](const LiveRegister& result) {
            return std::ranges::count(image_.results, registers_[result.name],
                                      &LiveRegister::name) > 0;
        };
        return role_.only_reads == image_.only_reads && role_.is_joined == image_.is_joined &&
               std::ranges::all_of(role_.results, is_result);
    }

private:
    Word swapped(Word word) const { return program_.plots.swapped(word, swap_.member); }

    bool match_register(Register own, Register other) {
        if (role_.code.is_constant[own] || image_.code.is_constant[other]) {
            return role_.code.is_constant[own] == image_.code.is_constant[other] &&
                   swapped(role_.code.initial[own]) == image_.code.initial[other];
        }
        return agree(registers_[own], other) && agree(origins_[other], own);
    }

    bool match_instruction(const Instruction& own, const Instruction& other) {
        const auto shape = [](const Instruction& each) {
            const std::uint32_t amount = each.opcode != Opcode::nest ? each.amount : 0;
            const std::uint32_t clock = each.opcode == Opcode::recall ? each.target : 0;
            return std::tuple(each.opcode, each.op, each.width, each.operand_width, amount, clock);
        };
        const bool names_thread = own.opcode >= Opcode::give && own.opcode <= Opcode::take;
        const bool names_place =
            own.opcode >= Opcode::load && own.opcode <= Opcode::check && own.opcode != Opcode::nest;
        return shape(own) == shape(other) && !names_thread &&
               (!names_place || (agree(swap_.places[own.target], other.target) &&
                                 agree(swap_.places[other.target], own.target))) &&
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
                          std::ranges::equal(exit.arguments.of(role_.code.arguments),
                                             other->arguments.of(image_.code.arguments),
                                             match_argument);
               });
    }

    bool match_block(StepId id) {
        const Block& own = role_.code.blocks[id];
        const Block& other = image_.code.blocks[steps_[id]];
        const auto shape = [this](const Role& role, StepId step) {
            const Block& block = role.code.blocks[step];
            return std::tuple(block.kind, block.pauses, block.only_races, block.is_race, block.slot,
                              program_.problem[{role.members[0], step}].slot);
        };
        const auto same_side = [](const RaceSide& first, const RaceSide& second) {
            return first.writes == second.writes && first.plain == second.plain;
        };
        return shape(role_, id) == shape(image_, steps_[id]) &&
               (own.iteration == none || steps_[own.iteration] == other.iteration) &&
               std::ranges::equal(own.sides.of(role_.code.sides), other.sides.of(image_.code.sides),
                                  same_side) &&
               std::ranges::equal(own.instructions.of(role_.code.instructions),
                                  other.instructions.of(image_.code.instructions),
                                  [this](const Instruction& first, const Instruction& second) {
                                      return match_instruction(first, second);
                                  }) &&
               match_register(own.selector, other.selector) &&
               match_exits(own.exits.of(role_.code.exits), other.exits.of(image_.code.exits));
    }

    const Program& program_;
    Swap& swap_;
    const Role& role_;
    const Role& image_;
    std::vector<StepId>& steps_;
    std::vector<Register>& registers_;
    /// The inverse of `registers_`.
    std::vector<Register> origins_;
};

}  // namespace

bool complete_swap(const Program& program, Swap& swap) {
    swap.places.assign(program.initial.size(), none);
    swap.steps.resize(program.roles.size());
    swap.registers.resize(program.roles.size());
    // The two themselves are the most likely to differ.
    if (!Matcher(program, swap, swap.first).run()) {
        return false;
    }
    for (RoleId role = 1; role < program.roles.size(); ++role) {
        if (role != swap.first && !Matcher(program, swap, role).run()) {
            return false;
        }
    }
    for (Place place = 0; place < swap.places.size(); ++place) {
        const Place image = swap.places[place];
        if (image != none &&
            program.plots.swapped(program.initial[place], swap.member) != program.initial[image]) {
            return false;
        }
    }
    return true;
}

}  // namespace plait::search
