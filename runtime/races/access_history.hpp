#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/bits.hpp"
#include "runtime/races/lockset_log.hpp"

namespace plait::runtime {

struct RaceAccess {
    ThreadId thread;
    std::uint64_t address;
    std::uint64_t size;
    bool writes;
    bool atomic;
    // The caller's name for the access. Of several rivals in a word, the highest is reported.
    std::uint32_t tag;

    bool operator==(const RaceAccess&) const = default;
};

// Shadow memory: for each eight-byte word, the accesses that a later one may still race with.
// Untouched memory costs nothing, and a huge access costs only what was touched within it.
class AccessHistory {
public:
    AccessHistory() = default;
    // A copy would keep pointers into the original's pages.
    AccessHistory(const AccessHistory&) = delete;
    AccessHistory& operator=(const AccessHistory&) = delete;

    // Records an access by the log's member `thread`, and returns an earlier one that races with
    // it.
    std::optional<RaceAccess> add(const RaceAccess& access, LocksetLog::Member thread,
                                  LocksetLog& log);
    void forget(std::uint64_t address, std::uint64_t size);

private:
    struct Record {
        RaceAccess access;
        LocksetLog::Member owner;
        LocksetLog::Time time;
        // One bit for each byte of the word.
        std::uint8_t bytes;

        // Records of one group conflict with the same accesses.
        unsigned group() const {
            return bytes | unsigned{access.writes} << 8U | unsigned{access.atomic} << 9U;
        }
        std::uint64_t key() const { return std::uint64_t{group()} << 32U | owner; }
    };

    // Each thread's latest record of each group, sorted by key. An access steps over a whole group
    // that it does not conflict with, so many readers do not slow each other down.
    using Word = std::vector<Record>;

    // Either one page with all its words, or a run of pages in which every word is like the first.
    using Region = std::vector<Word>;

    struct RecentPage {
        std::uint64_t page = 0;
        Word* words = nullptr;
    };

    static const Record* find_race(const Word& word, const Record& record, LocksetLog& log);
    static void insert(Word& word, const Record& record);

    template <typename Visit>
    void for_each_word(std::uint64_t address, std::uint64_t size, Visit visit);
    Word* words_of(std::uint64_t page);
    void split_at(std::uint64_t page);

    // By first page. A region ends where the next begins.
    std::map<std::uint64_t, Region> regions_{{0, Region(1)}};
    std::array<RecentPage, 251> recent_pages_;
};

}  // namespace plait::runtime
