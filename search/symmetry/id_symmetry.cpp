#include "search/symmetry/id_symmetry.hpp"

namespace plait::search {

IdSymmetry::IdSymmetry(const Program& program, Locals& locals, Pages& pages, Families families)
    : program_(program),
      locals_(locals),
      pages_(pages),
      families_(std::move(families)),
      colouring_(program, locals, pages, families_),
      images_(families_.members.size()) {}

bool IdSymmetry::holds_in(const State& state) const {
    const auto is_quiet = [this](const Group& group) {
        const Local& local = locals_[group.local];
        return local.class_id != 0 ||
               (local.buffered == 0 &&
                (is_over(local.status) ||
                 (local.status == Status::running && local.floor >= families_.quiet_from &&
                  local.floor <= families_.quiet_until)));
    };
    return program_.swaps_ids && (state.spent & (spent_unfolding | spent_symmetry)) == 0 &&
           std::ranges::all_of(state.groups, is_quiet);
}

LocalId IdSymmetry::find_image(LocalId id, const Swap& swap) {
    const Local local = locals_[id];
    const ClassId class_id = swap.image_of(local.class_id);
    const Code& code = program_.classes[local.class_id].code;
    const Code& image = program_.classes[class_id].code;
    const std::vector<StepId>& steps = swap.steps[local.class_id];
    std::vector<Word> registers = image.initial;
    const Word* value = locals_.registers(id).data();
    for (const Register each : locals_.kept(local.class_id, local.step, local.status)) {
        registers[swap.registers[local.class_id][each]] =
            program_.address_ranges.swapped(*value++, swap.member);
    }
    std::vector<Word> buffer(locals_.buffer(id).begin(), locals_.buffer(id).end());
    for (std::size_t entry = 0; entry < buffer.size(); entry += 2) {
        const StepId step = code.instructions[buffer[entry]].step;
        buffer[entry] = buffer[entry] - code.blocks[step].instructions.first +
                        image.blocks[steps[step]].instructions.first;
        buffer[entry + 1] = program_.address_ranges.swapped(buffer[entry + 1], swap.member);
    }
    const StepId step = local.step < steps.size() ? steps[local.step] : local.step;
    work_ += registers.size();
    return locals_.intern(class_id, step, local.status, registers, buffer);
}

LocalId IdSymmetry::swapped(LocalId local, Member member) {
    std::vector<LocalId>& images = images_[member];
    images.resize(std::max<std::size_t>(images.size(), local + 1), none);
    if (images[local] == none) {
        images[local] = locals_[local].class_id != 0
                            ? find_image(local, families_.swaps[member].value())
                            : local;
    }
    return images[local];
}

void IdSymmetry::spread_memory() {
    memory_.clear();
    for (const Word& page : state_.pages) {
        const Words contents = pages_.contents(page);
        memory_.insert(memory_.end(), contents.begin(), contents.end());
    }
}

void IdSymmetry::swap(Member member) {
    const Swap& swap = families_.swaps[member].value();
    for (Group& group : state_.groups) {
        group.local = swapped(group.local, member);
    }
    const std::span<const SharedVariable> variables = pages_.variables();
    for (MemoryIndex index = 0; index < variables.size(); ++index) {
        const SharedVariable image = swap.variables[variables[index]];
        if (image == none) {
            continue;
        }
        Word& value = memory_[index];
        value = value != 0 && program_.is_mutex(image)
                    ? swap.image_of(static_cast<ClassId>(value - 1)) + 1
                    : program_.address_ranges.swapped(value, member);
        if (const MemoryIndex other = pages_.index_of(image); other < index) {
            std::swap(value, memory_[other]);
        }
    }
    work_ += (variables.size() + state_.groups.size()) / 4;
}

Words IdSymmetry::repack() {
    for (std::size_t page = 0; page < state_.pages.size(); ++page) {
        state_.pages[page] =
            pages_.word_for({&memory_[page * pages_.page_size()], pages_.page_size()});
    }
    std::ranges::sort(state_.groups, {}, &Group::local);
    state_.pack(words_);
    return words_;
}

Words IdSymmetry::swapped(const State& state, Member member) {
    state_ = state;
    spread_memory();
    swap(member);
    return repack();
}

Words IdSymmetry::canonicalise(Words state, std::vector<Member>& swaps) {
    if (!program_.swaps_ids) {
        return state;
    }
    state_.unpack(state);
    if (!holds_in(state_)) {
        return state;
    }
    spread_memory();
    std::vector<Word>& colours = colouring_.of(state_.groups, memory_);
    work_ += memory_.size() / 2 + colours.size() * colours.size();
    const std::size_t earlier = swaps.size();
    for (Member next = 1; next < families_.members.size(); ++next) {
        for (Member member = next;
             member-- > 0 && families_.swaps[member] && colours[member] > colours[member + 1];) {
            std::swap(colours[member], colours[member + 1]);
            swap(member);
            swaps.push_back(member);
        }
    }
    return swaps.size() != earlier ? repack() : state;
}

}  // namespace plait::search
