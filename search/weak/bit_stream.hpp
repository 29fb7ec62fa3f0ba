#pragma once

#include <vector>

#include "search/states/word_set.hpp"

namespace plait::search {

/// Both take numbers of 1 to 64 bits.
class BitWriter {
public:
    explicit BitWriter(std::vector<Word>& words) : words_(words) { words.clear(); }

    void put(Word value, unsigned bits) {
        if (used_ == 0) {
            words_.push_back(value);
        } else {
            words_.back() |= value << used_;
            if (used_ + bits > 64) {
                words_.push_back(value >> (64 - used_));
            }
        }
        used_ = (used_ + bits) % 64;
    }

private:
    std::vector<Word>& words_;
    /// Of the last word.
    unsigned used_ = 0;
};

class BitReader {
public:
    explicit BitReader(Words words) : words_(words) {}

    Word get(unsigned bits) {
        const std::size_t word = position_ / 64;
        const unsigned used = position_ % 64;
        position_ += bits;
        const Word high = used + bits > 64 ? words_[word + 1] << (64 - used) : 0;
        return (words_[word] >> used | high) & ~Word{0} >> (64 - bits);
    }

private:
    Words words_;
    std::size_t position_ = 0;
};

}  // namespace plait::search
