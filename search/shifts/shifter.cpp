#include "search/shifts/shifter.hpp"

namespace plait::search {

Shifter::Shifter(Program& program, Locals& locals, Pages& pages)
    : program_(program),
      locals_(locals),
      pages_(pages),
      packer_(program, locals, pages),
      files_(program.classes.size()) {}

bool Shifter::is_clear(const Shift& shift, LocalId id) const {
    const Local& local = locals_[id];
    return is_over(local.status) || shift.classes[local.class_id].is_clear[local.step];
}

Word Shifter::shifted(Word word, const Slope& slope, Bits shifts) {
    Values& values = program_.values;
    return values.encode(slope.before(values.decode(word, slope.width), shifts), slope.width);
}

Bits Shifter::shifts_since(const Shift& shift, Word initial, Word now) const {
    const unsigned width = shift.stride.width;
    const Bits rise = program_.values.decode(now, width) - program_.values.decode(initial, width);
    return (rise & runtime::low_bits(width)) / shift.stride.step;
}

LocalId Shifter::shifted(const Shift& shift, LocalId id, Bits shifts) {
    const Local local = locals_[id];
    const auto& registers = shift.classes[local.class_id].registers;
    const auto sloped = registers.find(local.step);
    if (sloped == registers.end() && local.buffered == 0) {
        return id;
    }
    const Code& code = program_.classes[local.class_id].code;
    std::vector<Word>& file = files_[local.class_id];
    file.resize(code.initial.size());
    locals_.load(id, file.data());
    if (sloped != registers.end()) {
        for (const auto& [each, slope] : sloped->second) {
            file[each] = shifted(file[each], slope, shifts);
        }
    }
    std::vector<Word> buffer(locals_.buffer(id).begin(), locals_.buffer(id).end());
    for (std::size_t entry = 0; entry < buffer.size(); entry += 2) {
        const auto variable = shift.variables.find(code.instructions[buffer[entry]].target);
        if (variable != shift.variables.end()) {
            buffer[entry + 1] = shifted(buffer[entry + 1], variable->second, shifts);
        }
    }
    return locals_.intern(local.class_id, local.step, local.status, file, buffer, local.knowledge);
}

LocalId Shifter::shift_own(LocalId local) {
    for (const Shift& shift : program_.shifts) {
        const Local at = locals_[local];
        if (shift.owner != at.class_id || !is_clear(shift, local)) {
            continue;
        }
        const std::span<const Register> live = locals_.kept(at.class_id, at.step, at.status);
        if (const auto counter = std::ranges::find(live, shift.counter); counter != live.end()) {
            const Bits shifts =
                shifts_since(shift, program_.classes[at.class_id].code.initial[shift.counter],
                             locals_.registers(local)[counter - live.begin()]);
            local = shifts != 0 ? shifted(shift, local, shifts) : local;
        }
    }
    return local;
}

/// One that states leave out is never read.
Word Shifter::value_of(SharedVariable variable) const {
    const MemoryIndex index = pages_.index_of(variable);
    return index != none
               ? pages_.contents(state_.pages[pages_.page_of(index)])[pages_.offset_of(index)]
               : program_.initial[variable];
}

Words Shifter::apply(const Shift& shift, Bits shifts) {
    if (images_.empty()) {
        for (const Group& group : state_.groups) {
            images_.emplace_back(group.local, group.local);
        }
    }
    for (auto& [local, image] : images_) {
        image = shifted(shift, image, shifts);
    }
    for (Group& group : state_.groups) {
        group.local = shifted(shift, group.local, shifts);
    }
    std::vector<Content> writes;
    writes.reserve(shift.variables.size());
    for (const auto& [variable, slope] : shift.variables) {
        writes.push_back({variable, shifted(value_of(variable), slope, shifts)});
    }
    return packer_.pack_rewritten(state_, writes);
}

Words Shifter::shift_shared(Words words, const Change& change) {
    images_.clear();
    for (const Shift& shift : program_.shifts) {
        if (shift.owner != none ||
            std::ranges::count(change.writes, shift.counter, &Content::variable) == 0) {
            continue;
        }
        state_.unpack(words);
        const Bits shifts =
            shifts_since(shift, program_.initial[shift.counter], value_of(shift.counter));
        if (shifts != 0 && std::ranges::all_of(state_.groups, [&](const Group& group) {
                return is_clear(shift, group.local);
            })) {
            words = apply(shift, shifts);
        }
    }
    return words;
}

LocalId Shifter::image_of(LocalId local) const {
    const auto found = std::ranges::find(images_, local, &std::pair<LocalId, LocalId>::first);
    return found != images_.end() ? found->second : local;
}

}  // namespace plait::search
