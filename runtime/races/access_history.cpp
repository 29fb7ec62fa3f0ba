#include "runtime/races/access_history.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace plait::runtime {
namespace {

constexpr std::uint64_t word_size = 8;
constexpr std::uint64_t page_size = 256;
constexpr std::uint8_t all_bytes = 0xff;

bool conflict(const RaceAccess& a, const RaceAccess& b) {
    return (a.writes || b.writes) && !(a.atomic && b.atomic);
}

}  // namespace

// Calls `visit(word, bytes)` for the words of a range; once for all those of a uniform region.
template <typename Visit>
void AccessHistory::for_each_word(std::uint64_t address, std::uint64_t size, Visit visit) {
    while (size > 0) {
        const std::uint64_t page = address / page_size;
        std::uint64_t covered = 0;
        if (address % page_size == 0 && size >= page_size) {
            const std::uint64_t end_page = page + size / page_size;
            split_at(page);
            split_at(end_page);
            for (auto region = regions_.find(page); region->first != end_page; ++region) {
                for (Word& word : region->second) {
                    visit(word, all_bytes);
                }
            }
            covered = size - size % page_size;
        } else {
            const std::uint64_t offset = address % word_size;
            covered = std::min(size, word_size - offset);
            visit(words_of(page)[address % page_size / word_size],
                  static_cast<std::uint8_t>(all_bytes >> (word_size - covered) << offset));
        }
        address += covered;
        size -= covered;
    }
}

AccessHistory::Word* AccessHistory::words_of(std::uint64_t page) {
    RecentPage& recent = recent_pages_[page % recent_pages_.size()];
    if (recent.words != nullptr && recent.page == page) {
        return recent.words;
    }
    auto region = regions_.find(page);
    if (region == regions_.end() || region->second.size() == 1) {
        split_at(page);
        split_at(page + 1);
        region = regions_.find(page);
        region->second = Region(page_size / word_size, region->second.front());
    }
    recent = {.page = page, .words = region->second.data()};
    return recent.words;
}

void AccessHistory::split_at(std::uint64_t page) {
    const auto next = regions_.upper_bound(page);
    const auto& [first_page, region] = *std::prev(next);
    if (first_page != page) {
        regions_.emplace_hint(next, page, region);
    }
}

const AccessHistory::Record* AccessHistory::find_race(const Word& word, const Record& record,
                                                      LocksetLog& log) {
    const Record* latest = nullptr;
    for (auto earlier = word.begin(); earlier != word.end();) {
        if ((earlier->bytes & record.bytes) == 0 || !conflict(earlier->access, record.access)) {
            earlier =
                std::ranges::upper_bound(earlier, word.end(), earlier->group(), {}, &Record::group);
            continue;
        }
        if (!log.holds(earlier->owner, earlier->time, record.owner) &&
            (latest == nullptr || latest->access.tag < earlier->access.tag)) {
            latest = &*earlier;
        }
        ++earlier;
    }
    return latest;
}

void AccessHistory::insert(Word& word, const Record& record) {
    const auto found = std::ranges::lower_bound(word, record.key(), {}, &Record::key);
    if (found == word.end() || found->key() != record.key()) {
        word.insert(found, record);
    } else if (found->time <= record.time) {
        *found = record;
    }
}

std::optional<RaceAccess> AccessHistory::add(const RaceAccess& access, LocksetLog::Member thread,
                                             LocksetLog& log) {
    std::optional<RaceAccess> race;
    for_each_word(access.address, access.size, [&](Word& word, std::uint8_t bytes) {
        const Record record{.access = access, .owner = thread, .time = log.now(), .bytes = bytes};
        if (const Record* earlier = find_race(word, record, log)) {
            race = earlier->access;
        } else if (access.writes && !access.atomic) {
            // What this write covers happens before it, so whatever races with that races with it.
            std::erase_if(word, [bytes](const Record& old) { return (old.bytes & ~bytes) == 0; });
        }
        insert(word, record);
    });
    return race;
}

void AccessHistory::forget(std::uint64_t address, std::uint64_t size) {
    for_each_word(address, size, [](Word& word, std::uint8_t bytes) {
        Word kept;
        for (Record record : word) {
            record.bytes &= ~bytes;
            if (record.bytes != 0) {
                insert(kept, record);
            }
        }
        word = std::move(kept);
    });
}

}  // namespace plait::runtime
