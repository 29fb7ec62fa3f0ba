#pragma once

#include "search/states/interner.hpp"
#include "search/types.hpp"

namespace plait::search {

/// A value of up to 64 bits is its own word, and so is a wider one that fits in 63. Any other is
/// the top bit and a hash, so that equal values are equal words in every process. A table has the
/// values, and makes sure that no two get one word.
class Values {
public:
    static constexpr Word top_bit = Word{1} << 63;

    /// Throws TooLarge if another value has that word.
    Word encode(Bits value, unsigned width) {
        if (width <= 64 || value < top_bit) {
            return static_cast<Word>(value);
        }
        if (!learn({&value, 1})) {
            throw TooLarge{};
        }
        return word_for(value);
    }
    Bits decode(Word word, unsigned width) const {
        return width <= 64 || word < top_bit ? word : wide_.data()[words_.number_of({&word, 1})];
    }

    /// Those in the table. Not while another thread adds one.
    std::span<const Bits> wide() const { return {wide_.data(), wide_.size()}; }
    /// Adds them to it. False if one has the word of another.
    bool learn(std::span<const Bits> values) {
        return std::ranges::all_of(values, [this](Bits value) {
            const Word word = word_for(value);
            const std::uint32_t number = words_.insert({&word, 1}, [&] { wide_.append(value); });
            return wide_.data()[number] == value;
        });
    }
    std::size_t bytes() const { return words_.bytes() + wide_.bytes(); }

private:
    static Word word_for(Bits value) {
        const Word high = stir(stir(1, static_cast<Word>(value >> 64)), 0);
        return top_bit | stir(stir(high, static_cast<Word>(value)), 0);
    }

    Interner words_;
    Log<Bits> wide_;
};

}  // namespace plait::search
