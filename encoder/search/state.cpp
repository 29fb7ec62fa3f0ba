#include "encoder/search/state.hpp"

namespace plait::encoder::search {

// The first word of a state has the number of groups and what is spent. Then comes a word for each
// group, and one for each place: its number, a flag, and the low half of its value. If the flag is
// set, another word has the high half.

namespace {

constexpr Word low_half = 0xffff'ffff;
constexpr Word has_high_half = Word{1} << 32;

}  // namespace

Locals::Locals(const Program& program) : program_(program) {
    for (const Role& role : program.roles) {
        bare_.emplace_back(role.code.blocks.size(), none);
    }
}

LocalId Locals::intern(RoleId role, StepId step, Status status, Words registers, Words buffer) {
    const Code& code = program_.roles[role].code;
    const bool is_over = status >= Status::stopped;
    step = is_over ? static_cast<StepId>(code.blocks.size()) : step;
    const std::span<const Register> live = kept(role, step, status);
    const bool is_bare = status == Status::running && live.empty() && buffer.empty();
    if (is_bare && bare_[role][step] != none) {
        return bare_[role][step];
    }
    scratch_.assign(1, Word{role} << 34 | Word{step} << 2 | static_cast<Word>(status));
    for (const Register each : live) {
        scratch_.push_back(registers[each]);
    }
    scratch_.insert(scratch_.end(), buffer.begin(), buffer.end());
    const LocalId id = set_.insert(scratch_);
    if (id == locals_.size()) {
        const auto buffered = static_cast<std::uint32_t>(buffer.size() / 2);
        const auto passed = static_cast<std::uint32_t>(
            is_over ? code.instructions.size() : code.blocks[step].instructions.first);
        const Role& of = program_.roles[role];
        const bool is_immune =
            std::ranges::binary_search(live, of.immunity) && registers[of.immunity] != 0;
        const bool may_race = step < of.creates_until || (step < of.races_until && !is_immune);
        locals_.push_back({role, step, status, buffered, 1 + step + passed - buffered,
                           is_over ? none : of.floor[step], status == Status::running && may_race});
    }
    if (is_bare) {
        bare_[role][step] = id;
    }
    return id;
}

void State::unpack(Words words) {
    spent = static_cast<std::uint8_t>(words[0]);
    groups.resize(words[0] >> 8);
    std::size_t index = 1;
    for (Group& group : groups) {
        const Word word = words[index++];
        group = {static_cast<LocalId>(word >> 32), static_cast<std::uint32_t>(word)};
    }
    memory.clear();
    while (index < words.size()) {
        const Word word = words[index++];
        const Word high = (word & has_high_half) != 0 ? words[index++] : 0;
        memory.push_back({static_cast<Place>(word >> 33), high << 32 | (word & low_half)});
    }
}

Packer::Packer(const Program& program, const Locals& locals)
    : program_(program), locals_(locals), floors_(program.roles.size(), none) {}

void Packer::add_thread(LocalId local) {
    if (locals_[local].status == Status::ended && !program_.roles[locals_[local].role].is_joined) {
        return;
    }
    std::size_t index = size_;
    while (index > 1 && words_[index - 1] >> 32 > local) {
        --index;
    }
    if (index > 1 && words_[index - 1] >> 32 == local) {
        ++words_[index - 1];
        return;
    }
    for (std::size_t moved = size_++; moved > index; --moved) {
        words_[moved] = words_[moved - 1];
    }
    words_[index] = Word{local} << 32 | 1;
}

bool Packer::is_live(Place place) const {
    for (const Reach& reader : program_.readers[place]) {
        if (floors_[reader.role] <= reader.last) {
            return true;
        }
    }
    return !program_.reductions.dead_cells;
}

Words Packer::pack(const State& state, const Change& change) {
    const std::size_t most = 2 + state.groups.size() + change.births.size() +
                             2 * (state.memory.size() + change.writes.size());
    if (words_.size() < most) {
        words_.resize(most);
    }
    size_ = 1;
    for (const Group& group : state.groups) {
        if (const Word count = group.count - (group.local == change.from); count != 0) {
            words_[size_++] = Word{group.local} << 32 | count;
        }
    }
    add_thread(change.to);
    for (const auto& [thread, local] : change.births) {
        add_thread(local);
    }
    words_[0] = (size_ - 1) << 8 | change.spent;
    const Words groups(words_.data() + 1, size_ - 1);
    for (const Word group : groups) {
        const Local& local = locals_[static_cast<LocalId>(group >> 32)];
        floors_[local.role] = std::min(floors_[local.role], local.floor);
    }

    Word* end = words_.data() + size_;
    const auto add = [&](const Content& content) {
        if (is_live(content.place)) {
            const Word high = content.value >> 32;
            *end++ = Word{content.place} << 33 | (high != 0 ? has_high_half : 0) |
                     (content.value & low_half);
            if (high != 0) {
                *end++ = high;
            }
        }
    };
    auto old = state.memory.begin();
    for (const Content& write : change.writes) {
        for (; old != state.memory.end() && old->place <= write.place; ++old) {
            if (old->place != write.place) {
                add(*old);
            }
        }
        if (write.value != program_.initial[write.place]) {
            add(write);
        }
    }
    std::for_each(old, state.memory.end(), add);

    for (const Word group : groups) {
        floors_[locals_[static_cast<LocalId>(group >> 32)].role] = none;
    }
    return {words_.data(), end};
}

}  // namespace plait::encoder::search
