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
        std::size_t bucket = hash & mask;
        for (; entries_[bucket].item != 0; bucket = (bucket + 1) & mask) {
            if (entries_[bucket].hash == hash && matches(entries_[bucket].item)) {
                --size_;
                return entries_[bucket].item;
            }
        }
        entries_[bucket] = {hash, make()};
        return entries_[bucket].item;
    }

    /// For an archive. The binding must name every member.
    template <class Archive>
    void serialize(Archive& archive) {
        auto& [entries, size] = *this;
        archive(entries, size);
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
                std::size_t bucket = entry.hash & mask;
                while (entries_[bucket].item != 0) {
                    bucket = (bucket + 1) & mask;
                }
                entries_[bucket] = entry;
            }
        }
    }

    std::vector<Entry> entries_ = std::vector<Entry>(64);
    std::size_t size_ = 0;
};

}  // namespace plait::runtime
