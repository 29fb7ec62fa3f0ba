#include "search/symmetry/colouring.hpp"

namespace plait::search {

using runtime::mix;

Colouring::Colouring(const Program& program, const Locals& locals, const Pages& pages,
                     const Families& families)
    : program_(program),
      locals_(locals),
      pages_(pages),
      member_of_(program.roles.size(), count(families.members)),
      colours_(families.members.size() + 1) {
    for (Member member = 0; member < families.members.size(); ++member) {
        member_of_[families.members[member]] = member;
    }
    if (!families.members.empty()) {
        add_tenures(families);
    }
}

/// A member's own places are moved by its swaps with its two neighbours, and by no other.
void Colouring::add_tenures(const Families& families) {
    const auto& swaps = families.swaps;
    std::vector<std::vector<Member>> movers(program_.initial.size());
    for (const std::optional<Swap>& swap : swaps) {
        for (Place place = 0; swap && place < movers.size(); ++place) {
            if (swap->places[place] != none && swap->places[place] != place) {
                movers[place].push_back(swap->member);
            }
        }
    }
    tenures_.resize(movers.size());
    for (Place place = 0; place < movers.size(); ++place) {
        const std::vector<Member>& own = movers[place];
        if (own.empty()) {
            tenures_[place] = {count(families.members), place};
        } else if (own.size() == 1 && (own[0] == 0 || !swaps[own[0] - 1]) &&
                   tenures_[place].label == none) {
            // It is the first member's, and the swaps lead from it to the others'.
            Place image = place;
            for (Member member = own[0];; ++member) {
                tenures_[image] = {member, place};
                if (!swaps[member]) {
                    break;
                }
                image = swaps[member]->places[image];
            }
        }
    }
}

void Colouring::note(Member holder, Word label, Word value) {
    if (const Plots::Plot* plot = program_.plots.at(value)) {
        pointers_.push_back(
            {holder, plot->member, mix(label, mix(plot->kind, value - plot->first))});
    } else {
        colours_[holder] += mix(label, value);
    }
}

void Colouring::note_thread(LocalId id) {
    const Local& local = locals_[id];
    const Member member = member_of_[local.role];
    const Code& code = program_.roles[local.role].code;
    const Word label = mix(local.rank, static_cast<Word>(local.status));
    colours_[member] += label;
    Word position = label;
    for (const Word value : locals_.registers(id)) {
        note(member, ++position, value);
    }
    const auto note_use = [&](const Instruction& instruction) {
        if (instruction.opcode >= Opcode::load && instruction.opcode <= Opcode::lock) {
            if (const auto [owner, kind] = tenures_[instruction.target]; kind != none) {
                pointers_.push_back({member, owner, mix(position, kind)});
            }
        }
    };
    const Words buffer = locals_.buffer(id);
    for (std::size_t entry = 0; entry < buffer.size(); entry += 2) {
        note(member, ++position, buffer[entry + 1]);
        note_use(code.instructions[buffer[entry]]);
    }
    // After a branch on an address, only the arm tells whose memory the thread is about to use.
    if (local.status == Status::running) {
        const Block* block = &code.blocks[local.step];
        if (block->kind == StepKind::choice) {
            block = &code.blocks[code.exits[block->exits.first].target];
        }
        std::ranges::for_each(block->instructions.of(code.instructions), note_use);
    }
}

/// Lets colours spread along pointers, from both ends of a chain that links all members.
void Colouring::refine() {
    for (std::size_t round = 0; round < (colours_.size() + 1) / 2; ++round) {
        refined_ = colours_;
        for (const auto& [from, to, label] : pointers_) {
            refined_[from] += mix(label, colours_[to]);
            refined_[to] += mix(~label, colours_[from]);
        }
        refined_.back() = 0;
        colours_.swap(refined_);
    }
}

std::vector<Word>& Colouring::of(std::span<const Group> groups, Words memory) {
    std::ranges::fill(colours_, 0);
    pointers_.clear();
    for (const Group& group : groups) {
        if (locals_[group.local].role != 0) {
            note_thread(group.local);
        }
    }
    for (Slot slot = 0; slot < pages_.places().size(); ++slot) {
        const Place place = pages_.places()[slot];
        if (const auto [owner, label] = tenures_[place];
            label != none && memory[slot] != program_.initial[place]) {
            if (program_.is_mutex(place)) {
                pointers_.push_back({owner, member_of_[memory[slot] - 1], label});
            } else {
                note(owner, label, memory[slot]);
            }
        }
    }
    colours_.back() = 0;
    refine();
    return colours_;
}

}  // namespace plait::search
