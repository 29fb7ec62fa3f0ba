#pragma once

#include <algorithm>
#include <vector>

#include "search/states/word_set.hpp"
#include "search/types.hpp"

namespace plait::search {

/// A thread's number among those that may differ only in their ids.
using Member = std::uint32_t;

/// The address ranges that go with each member, such as its node in a queue. Swapping two members
/// swaps their ranges, and so changes every word that points into one.
class AddressRanges {
public:
    /// No narrower value can be taken for an address.
    static constexpr Word lowest = Word{1} << 32;

    struct AddressRange {
        Word first;
        Word size;
        Member member;
        /// Members of one family have the same kinds.
        std::uint32_t kind;
    };

    /// False, and nothing is added, if a plot would overlap another.
    bool add(std::vector<AddressRange> ranges) {
        std::vector<AddressRange> all = by_address_;
        all.insert(all.end(), ranges.begin(), ranges.end());
        std::ranges::sort(all, {}, &AddressRange::first);
        const auto overlap = [](const AddressRange& low, const AddressRange& high) {
            return high.first - low.first < low.size;
        };
        if (std::ranges::adjacent_find(all, overlap) != all.end()) {
            return false;
        }
        by_address_ = std::move(all);
        for (const AddressRange& range : ranges) {
            firsts_.resize(std::max<std::size_t>(firsts_.size(), range.member + 1));
            firsts_[range.member].push_back(range.first);
        }
        return true;
    }

    /// Null if the word points into none.
    const AddressRange* at(Word word) const {
        if (word < lowest) {
            return nullptr;
        }
        const auto next = std::ranges::upper_bound(by_address_, word, {}, &AddressRange::first);
        return next != by_address_.begin() && word - next[-1].first < next[-1].size ? &next[-1]
                                                                                    : nullptr;
    }

    /// The word after `member` has been swapped with the next.
    Word swapped(Word word, Member member) const {
        const AddressRange* range = at(word);
        if (range == nullptr || range->member - member > 1) {
            return word;
        }
        return firsts_[2 * member + 1 - range->member][range->kind] + (word - range->first);
    }

    /// Whether an operator that gave `result` gives the swapped result for swapped operands.
    bool commutes(Operator op, Word left, Word right, Word result) const {
        const AddressRange* first = at(left);
        const AddressRange* second = at(right);
        if (first == nullptr && second == nullptr) {
            return at(result) == nullptr;
        }
        if (op == Operator::add) {
            return (first == nullptr || second == nullptr) &&
                   at(result) == (first != nullptr ? first : second);
        }
        return op == Operator::resize && result == left;
    }

private:
    std::vector<AddressRange> by_address_;
    /// By member and kind.
    std::vector<std::vector<Word>> firsts_;
};

}  // namespace plait::search
