#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "search/states/word_set.hpp"

namespace plait::search {

/// An array that one thread at a time appends to, while others read the items that it has told them
/// of. What it has outgrown is kept, since they may still be reading that.
template <class Item>
class Log {
public:
    const Item* data() const { return data_.load(std::memory_order_acquire); }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return 2 * size_ * sizeof(Item); }

    void append(std::span<const Item> items) {
        if (size_ + items.size() > capacity_) {
            capacity_ = 4 * (size_ + items.size());
            Item* larger =
                buffers_.emplace_back(std::make_unique_for_overwrite<Item[]>(capacity_)).get();
            std::copy_n(data(), size_, larger);
            data_.store(larger, std::memory_order_release);
        }
        std::ranges::copy(items, data_.load(std::memory_order_relaxed) + size_);
        size_ += items.size();
    }
    void append(const Item& item) { append({&item, 1}); }

private:
    std::atomic<Item*> data_ = nullptr;
    /// Readers do not wait for the line that writers change.
    alignas(64) std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    std::vector<std::unique_ptr<Item[]>> buffers_;
};

/// A WordSet for all of a search's threads. Only a sequence that is new takes a lock.
class Interner {
public:
    Interner() {
        ends_.append(0);
        table_ = &tables_.emplace_back(16);
    }

    Words operator[](std::uint32_t id) const {
        const std::size_t* const ends = ends_.data();
        return {words_.data() + ends[id], ends[id + 1] - ends[id]};
    }
    /// Not while another thread inserts.
    std::size_t bytes() const {
        return words_.bytes() + ends_.bytes() + 2 * sizeof(Bucket) * tables_.back().size();
    }

    /// The number of `words`. If they are new, calls `prepare` before another thread can learn it.
    template <class Prepare>
    std::uint32_t insert(Words words, Prepare prepare) {
        const std::uint32_t hash = hash_of(words);
        if (const Bucket known = find(words, hash).second; known.number != 0) {
            return known.number - 1;
        }
        const std::scoped_lock lock(mutex_);
        const auto [entry, known] = find(words, hash);
        if (known.number != 0) {
            return known.number - 1;
        }
        const auto number = static_cast<std::uint32_t>(ends_.size());
        words_.append(words);
        ends_.append(words_.size());
        prepare();
        entry->store({hash, number}, std::memory_order_release);
        if (number >= tables_.back().size() / 2) {
            grow();
        }
        return number - 1;
    }
    std::uint32_t insert(Words words) {
        return insert(words, [] {});
    }
    /// Of words that have been inserted.
    std::uint32_t number_of(Words words) const {
        return find(words, hash_of(words)).second.number - 1;
    }

private:
    struct alignas(8) Bucket {
        std::uint32_t hash;
        /// One more than the sequence's number, or 0.
        std::uint32_t number;
    };
    using Table = std::vector<std::atomic<Bucket>>;

    /// The bucket that has `words`, or the empty one where they belong, and what it held.
    std::pair<std::atomic<Bucket>*, Bucket> find(Words words, std::uint32_t hash) const {
        Table& table = *table_.load(std::memory_order_acquire);
        const std::size_t mask = table.size() - 1;
        for (std::size_t index = hash & mask;; index = (index + 1) & mask) {
            const Bucket bucket = table[index].load(std::memory_order_acquire);
            if (bucket.number == 0 ||
                (bucket.hash == hash &&
                 std::ranges::equal(words, (*this)[bucket.number - 1], std::equal_to<Word>()))) {
                return {&table[index], bucket};
            }
        }
    }

    void grow() {
        const Table& old = tables_.back();
        Table& larger = tables_.emplace_back(2 * old.size());
        const std::size_t mask = larger.size() - 1;
        for (const std::atomic<Bucket>& entry : old) {
            const Bucket bucket = entry.load(std::memory_order_relaxed);
            if (bucket.number == 0) {
                continue;
            }
            std::size_t index = bucket.hash & mask;
            while (larger[index].load(std::memory_order_relaxed).number != 0) {
                index = (index + 1) & mask;
            }
            larger[index].store(bucket, std::memory_order_relaxed);
        }
        table_.store(&larger, std::memory_order_release);
    }

    std::atomic<Table*> table_;
    Log<Word> words_;
    Log<std::size_t> ends_;
    std::mutex mutex_;
    std::deque<Table> tables_;
};

}  // namespace plait::search
