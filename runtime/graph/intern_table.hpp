#pragma once

#include <cstdint>
#include <vector>

namespace plait::runtime {

/// Finds items that are stored elsewhere, by hash. Item 0 is reserved for "none".
class InternTable {
public:
    /// The item with this hash that `matches`, or else the one that `make` returns.
    template <class Matches, class Make>
    std::uint32_t intern(std::uint64_t full_hash, Matches matches, Make make) {
        if (2 * ++size_ > entries_.size()) {
            grow();
        }
        const auto hash = static_cast<std::uint32_t>(full_hash >> 32);
        const std::size_t mask = entries_.size() - 1;
        std::size_t slot = hash & mask;
        for (; entries_[slot].item != 0; slot = (slot + 1) & mask) {
            if (entries_[slot].hash == hash && matches(entries_[slot].item)) {
                --size_;
                return entries_[slot].item;
            }
        }
        entries_[slot] = {hash, make()};
        return entries_[slot].item;
    }

private:
    struct Entry {
        std::uint32_t hash = 0;
        std::uint32_t item = 0;
    };

    void grow() {
        std::vector<Entry> old(2 * entries_.size());
        old.swap(entries_);
        const std::size_t mask = entries_.size() - 1;
        for (const Entry& entry : old) {
            if (entry.item != 0) {
                std::size_t slot = entry.hash & mask;
                while (entries_[slot].item != 0) {
                    slot = (slot + 1) & mask;
                }
                entries_[slot] = entry;
            }
        }
    }

    std::vector<Entry> entries_ = std::vector<Entry>(64);
    std::size_t size_ = 0;
};

}  // namespace plait::runtime
