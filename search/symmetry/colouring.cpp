#include "search/symmetry/colouring.hpp"

namespace plait::search {

using runtime::mix;

Colouring::Colouring(const Program& program, const Locals& locals, const Pages& pages,
                     const Families& families)
    : program_(program),
      locals_(locals),
      pages_(pages),
      member_of_(program.classes.size(), count(families.members)),
      colours_(families.members.size() + 1) {
    for (Member member = 0; member < families.members.size(); ++member) {
        member_of_[families.members[member]] = member;
    }
    if (!families.members.empty()) {
        add_ownerships(families);
    }
}

/// A member's own shared variables are moved by its swaps with its two neighbours, and by no other.
void Colouring::add_ownerships(const Families& families) {
    const auto& swaps = families.swaps;
    std::vector<std::vector<Member>> movers(program_.initial.size());
    for (const std::optional<Swap>& swap : swaps) {
        for (SharedVariable variable = 0; swap && variable < movers.size(); ++variable) {
            if (swap->variables[variable] != none && swap->variables[variable] != variable) {
                movers[variable].push_back(swap->member);
            }
        }
    }
    ownerships_.resize(movers.size());
    for (SharedVariable variable = 0; variable < movers.size(); ++variable) {
        const std::vector<Member>& own = movers[variable];
        if (own.empty()) {
            ownerships_[variable] = {count(families.members), variable};
        } else if (own.size() == 1 && (own[0] == 0 || !swaps[own[0] - 1]) &&
                   ownerships_[variable].label == none) {
            // It is the first member's, and the swaps lead from it to the others'.
            SharedVariable image = variable;
            for (Member member = own[0];; ++member) {
                ownerships_[image] = {member, variable};
                if (!swaps[member]) {
                    break;
                }
                image = swaps[member]->variables[image];
            }
        }
    }
}

void Colouring::note(Member holder, Word label, Word value) {
    if (const AddressRanges::AddressRange* range = program_.address_ranges.at(value)) {
        pointers_.push_back(
            {holder, range->member, mix(label, mix(range->kind, value - range->first))});
    } else {
        colours_[holder] += mix(label, value);
    }
}

void Colouring::note_thread(LocalId id) {
    const Local& local = locals_[id];
    const Member member = member_of_[local.class_id];
    const Code& code = program_.classes[local.class_id].code;
    const Word label = mix(local.rank, static_cast<Word>(local.status));
    colours_[member] += label;
    Word position = label;
    for (const Word value : locals_.registers(id)) {
        note(member, ++position, value);
    }
    const auto note_use = [&](const Instruction& instruction) {
        if (is_one_of(instruction.opcode,
                      {Opcode::load, Opcode::store, Opcode::issue, Opcode::lock})) {
            if (const auto [owner, kind] = ownerships_[instruction.target]; kind != none) {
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
        if (locals_[group.local].class_id != 0) {
            note_thread(group.local);
        }
    }
    for (MemoryIndex index = 0; index < pages_.variables().size(); ++index) {
        const SharedVariable variable = pages_.variables()[index];
        if (const auto [owner, label] = ownerships_[variable];
            label != none && memory[index] != program_.initial[variable]) {
            if (program_.is_mutex(variable)) {
                pointers_.push_back({owner, member_of_[memory[index] - 1], label});
            } else {
                note(owner, label, memory[index]);
            }
        }
    }
    colours_.back() = 0;
    refine();
    return colours_;
}

}  // namespace plait::search
