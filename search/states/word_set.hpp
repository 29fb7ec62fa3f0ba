#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/bits.hpp"

namespace plait::search {

using Word = std::uint64_t;
using Words = std::span<const Word>;

inline Word stir(Word hash, Word word) {
    const runtime::Bits product = runtime::Bits{hash ^ word} * 0x9e3779b97f4a7c15;
    return static_cast<Word>(product) + static_cast<Word>(product >> 64) + 1;
}

inline std::uint32_t hash_of(Words words) {
    Word hash = words.size();
    for (const Word word : words) {
        hash = stir(hash, word);
    }
    return static_cast<std::uint32_t>(hash * 0xbf58476d1ce4e5b9 >> 32);
}

/// Numbers sequences of words from 0 as they are first seen. Sequences are compared whole, so a
/// collision of hashes costs only time.
class WordSet {
public:
    std::uint32_t size() const { return static_cast<std::uint32_t>(ends_.size() - 1); }
    /// Valid until the next insertion.
    Words operator[](std::uint32_t id) const {
        return {words_.data() + ends_[id], words_.data() + ends_[id + 1]};
    }
    std::size_t bytes() const {
        return 8 * (words_.capacity() + table_.capacity() + ends_.capacity());
    }

    /// The number of `words`, which is the old `size()` if they are new.
    std::uint32_t insert(Words words) { return insert(words, hash_of(words)); }

    /// Starts to fetch the bucket that `insert` will look at.
    void prepare(std::uint32_t hash) const {
        __builtin_prefetch(&table_[hash & (table_.size() - 1)]);
    }

    std::uint32_t insert(Words words, std::uint32_t hash) {
        const std::size_t mask = table_.size() - 1;
        std::size_t index = hash & mask;
        for (; table_[index].number != 0; index = (index + 1) & mask) {
            const Bucket& bucket = table_[index];
            if (bucket.hash == hash &&
                std::ranges::equal(words, (*this)[bucket.number - 1], std::equal_to<Word>())) {
                return bucket.number - 1;
            }
        }
        words_.insert(words_.end(), words.begin(), words.end());
        ends_.push_back(words_.size());
        table_[index] = {hash, size()};
        if (size() > mask / 2) {
            grow();
        }
        return size() - 1;
    }

    /// Keeps room for about as many sequences as there were.
    void clear() {
        table_.assign(std::max(least_buckets, table_.size() / (size() < table_.size() / 8 ? 2 : 1)),
                      {});
        words_.clear();
        ends_.resize(1);
    }

private:
    struct Bucket {
        std::uint32_t hash = 0;
        /// One more than the sequence's number, or 0.
        std::uint32_t number = 0;
    };

    static constexpr std::size_t least_buckets = 16;

    void grow() {
        std::vector<Bucket> larger(2 * table_.size());
        const std::size_t mask = larger.size() - 1;
        for (const Bucket& bucket : table_) {
            std::size_t index = bucket.hash & mask;
            while (bucket.number != 0 && larger[index].number != 0) {
                index = (index + 1) & mask;
            }
            if (bucket.number != 0) {
                larger[index] = bucket;
            }
        }
        table_ = std::move(larger);
    }

    std::vector<Word> words_;
    std::vector<std::size_t> ends_{0};
    std::vector<Bucket> table_ = std::vector<Bucket>(least_buckets);
};

}  // namespace plait::search
