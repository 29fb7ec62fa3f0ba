#include <gtest/gtest.h>

#include <future>

#include "search/states/values.hpp"
#include "search/symmetry/address_ranges.hpp"

namespace plait::search {
namespace {

// So many that some of them share a 32-bit hash.
TEST(WordSet, TellsAllSequencesApart) {
    constexpr std::uint32_t size = 400'000;
    const auto sequence = [](Word id) { return std::vector<Word>{runtime::mix(1, id), id}; };
    WordSet set;
    for (int pass = 0; pass < 2; ++pass) {
        for (std::uint32_t id = 0; id < size; ++id) {
            ASSERT_EQ(set.insert(sequence(id)), id);
        }
    }
    EXPECT_TRUE(std::ranges::equal(set[7], sequence(7)));
    set.clear();
    EXPECT_EQ(set.insert(sequence(7)), 0U);
}

TEST(Interner, GivesThreadsTheSameNumbers) {
    constexpr Word size = 100'000;
    Interner set;
    Log<Word> prepared;
    const auto insert_all = [&] {
        std::vector<std::uint32_t> numbers;
        for (Word word = 0; word < size; ++word) {
            const std::array<Word, 2> words{word, ~word};
            numbers.push_back(set.insert(words, [&] { prepared.append(word); }));
            EXPECT_EQ(set[numbers.back()][1], ~word);
            EXPECT_EQ(prepared.data()[numbers.back()], word);
        }
        return numbers;
    };
    auto other = std::async(std::launch::async, insert_all);
    const std::vector<std::uint32_t> own = insert_all();
    EXPECT_EQ(own, other.get());
    EXPECT_EQ(prepared.size(), size);
}

TEST(Values, GivesEqualWideValuesEqualWords) {
    Values values;
    const runtime::Bits large = runtime::Bits{3} << 64 | 5;
    const Word word = values.encode(large, 128);
    EXPECT_NE(values.encode(5, 128), word);
    EXPECT_EQ(values.encode(large, 128), word);
    EXPECT_TRUE(values.decode(word, 128) == large);
    EXPECT_EQ(values.encode(0, 128), 0U);
}

TEST(AddressRanges, SwapOnlyAddressesOfTheTwoMembers) {
    constexpr Word base = Word{1} << 45;
    AddressRanges ranges;
    ASSERT_TRUE(ranges.add({{base, 16, 0, 0}, {base + 16, 16, 1, 0}, {base + 32, 16, 2, 0}}));
    EXPECT_FALSE(ranges.add({{base + 40, 16, 3, 0}}));
    EXPECT_EQ(ranges.swapped(base + 24, 1), base + 40);
    EXPECT_EQ(ranges.swapped(base + 40, 1), base + 24);
    EXPECT_EQ(ranges.swapped(base + 8, 1), base + 8);
    EXPECT_EQ(ranges.swapped(base + 48, 1), base + 48);

    EXPECT_TRUE(ranges.commutes(Operator::add, base, 8, base + 8));
    EXPECT_FALSE(ranges.commutes(Operator::add, base, 16, base + 16));
    EXPECT_FALSE(ranges.commutes(Operator::add, base - 8, 8, base));
    EXPECT_FALSE(ranges.commutes(Operator::unsigned_less, base, base + 16, 1));
}

}  // namespace
}  // namespace plait::search
