#include "frontend/assembly/registers.hpp"

#include <algorithm>

namespace plait::frontend::x86 {

Contents Contents::of(Word value) {
    const Word yes = value.like(1).resize(1);
    return {value, std::vector((value.width() + 7) / 8, yes)};
}

Word Contents::is_known() const {
    Word all = known[0].like(1);
    for (const Word& byte : known) {
        all = all & byte;
    }
    return all;
}

Contents select(Word condition, const Contents& first, const Contents& second) {
    Contents chosen{select(condition, first.value, second.value), {}};
    for (std::size_t byte = 0; byte < first.known.size(); ++byte) {
        chosen.known.push_back(select(condition, first.known[byte], second.known[byte]));
    }
    return chosen;
}

Registers::Registers(Builder& builder) : builder_(builder) {
    const Word no(builder, constant(1, 0));
    for (unsigned number = 0; number < register_count; ++number) {
        // Each has a variable of its own, by which a copy of it can be told.
        slots_.push_back({{Word(builder, builder.variable(64)), std::vector(8, no)}, no});
    }
    flags_.assign(all_flags.size(), {no, {no}});
}

Contents Registers::get(Register part) const {
    const Slot& slot = slots_[part.number];
    const bool is_latest = slot.latest && slot.latest->width() >= part.shift + part.width;
    const Word bits = is_latest ? *slot.latest : slot.whole.value;
    const auto first = slot.whole.known.begin() + part.shift / 8;
    return {(bits >> part.shift).resize(part.width), {first, first + part.width / 8}};
}

void Registers::preset(Register part, const Contents& contents) {
    Slot& slot = slots_[part.number];
    const Word kept = slot.whole.value & ~(low_bits(part.width) << part.shift);
    slot.whole.value = kept | (contents.value.resize(64) << part.shift);
    std::ranges::copy(contents.known, slot.whole.known.begin() + part.shift / 8);
    slot.latest = part.shift == 0 ? std::optional(contents.value) : std::nullopt;
    slot.is_written = slot.is_written.like(1);
}

void Registers::set(Register part, const Contents& contents, std::optional<Word> happens) {
    Slot& slot = slots_[part.number];
    const Slot before = slot;
    if (part.width == 32) {
        slot.whole = Contents::of(slot.whole.value.like(0));
    }
    preset(part, contents);
    if (happens) {
        slot.is_written = select(*happens, slot.is_written, before.is_written);
        if (part.width == 32) {
            slot.whole = select(*happens, slot.whole, before.whole);
            std::ranges::copy(contents.known, slot.whole.known.begin());
        }
    }
}

std::optional<Contents> Registers::pop() {
    if (stack_.empty()) {
        return std::nullopt;
    }
    Contents top = stack_.back();
    stack_.pop_back();
    return top;
}

std::vector<Word*> Registers::words() {
    std::vector<Word*> all;
    const auto add = [&](Contents& contents) {
        all.push_back(&contents.value);
        for (Word& byte : contents.known) {
            all.push_back(&byte);
        }
    };
    for (Slot& slot : slots_) {
        add(slot.whole);
        all.push_back(&slot.is_written);
    }
    std::ranges::for_each(flags_, add);
    std::ranges::for_each(stack_, add);
    return all;
}

bool Registers::save(Saved& saved) {
    const std::vector<Word*> all = words();
    if (saved.empty()) {
        for (const Word* part : all) {
            saved.push_back(builder_.variable(part->width()));
        }
    }
    if (saved.size() != all.size()) {
        return false;
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        builder_.assign(saved[index], all[index]->value());
    }
    return true;
}

void Registers::restore(const Saved& saved) {
    stack_.clear();
    while (words().size() < saved.size()) {
        push(slots_[0].whole);
    }
    const std::vector<Word*> all = words();
    for (std::size_t index = 0; index < all.size(); ++index) {
        *all[index] = Word(builder_, builder_.read(saved[index]));
    }
    for (Slot& slot : slots_) {
        slot.latest.reset();
    }
}

}  // namespace plait::frontend::x86
