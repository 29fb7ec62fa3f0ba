#include "runtime/axioms/consistency.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace plait::runtime::axioms {
namespace {

using enum MemoryOrder;
constexpr Key x{0, 0};
constexpr Key y{0, 1};

Event store(ThreadId thread, Key key, MemoryOrder order, std::uint32_t lag = 0) {
    return {thread, Kind::access, order, key, false, true, lag};
}
Event load(ThreadId thread, Key key, MemoryOrder order, std::uint32_t lag = 0) {
    return {thread, Kind::access, order, key, true, false, lag};
}
Event update(ThreadId thread, Key key, MemoryOrder order, std::uint32_t lag = 0) {
    return {thread, Kind::access, order, key, true, true, lag};
}
Event fence(ThreadId thread, MemoryOrder order) {
    return {thread, Kind::fence, order};
}

std::optional<Axiom> broken_by(const std::vector<Event>& events) {
    const std::optional<Inconsistency> found = find_inconsistency(events);
    return found ? std::optional(found->axiom) : std::nullopt;
}

TEST(Axioms, ALagNeedsItsStores) {
    EXPECT_EQ(broken_by({store(0, x, relaxed), load(1, x, relaxed, 1)}), std::nullopt);
    EXPECT_EQ(broken_by({store(0, x, relaxed), load(1, x, relaxed, 2)}), Axiom::existence);
}

TEST(Axioms, NoStoreComesBetweenAnUpdateAndItsSource) {
    EXPECT_EQ(broken_by({store(0, x, relaxed), update(1, x, relaxed, 1)}), std::nullopt);
    EXPECT_EQ(broken_by({update(0, x, relaxed), store(1, x, relaxed, 1)}), Axiom::atomicity);
}

TEST(Axioms, AMessageNeedsAReleaseAndAnAcquire) {
    const auto message = [](MemoryOrder sends, MemoryOrder receives) {
        return broken_by({store(0, x, relaxed), store(0, y, sends), load(1, y, receives),
                          load(1, x, relaxed, 1)});
    };
    EXPECT_EQ(message(release, acquire), Axiom::coherence);
    EXPECT_EQ(message(relaxed, acquire), std::nullopt);
    EXPECT_EQ(message(release, relaxed), std::nullopt);
}

TEST(Axioms, OnlyAnUpdateContinuesAReleaseSequence) {
    const auto after = [](const Event& write) {
        return broken_by({store(0, x, relaxed), store(0, y, release), write, load(1, y, acquire),
                          load(1, x, relaxed, 1)});
    };
    EXPECT_EQ(after(update(2, y, relaxed)), Axiom::coherence);
    EXPECT_EQ(after(store(0, y, relaxed)), std::nullopt);
}

TEST(Axioms, FencesDoNotSynchroniseThroughTheLibrary) {
    const auto through = [](Kind kind) {
        return broken_by({store(0, x, relaxed),
                          fence(0, release),
                          {0, kind, relaxed, y, false, true},
                          {1, kind, relaxed, y, true},
                          fence(1, acquire),
                          load(1, x, relaxed, 1)});
    };
    EXPECT_EQ(through(Kind::access), Axiom::coherence);
    EXPECT_EQ(through(Kind::library), std::nullopt);
}

TEST(Axioms, StoreBufferingNeedsSeqCstOnBothSides) {
    const auto with_fences = [](MemoryOrder second) {
        return broken_by({store(0, x, relaxed), fence(0, seq_cst), load(0, y, relaxed),
                          store(1, y, relaxed), fence(1, second), load(1, x, relaxed, 1)});
    };
    EXPECT_EQ(with_fences(seq_cst), Axiom::sequential_consistency);
    EXPECT_EQ(with_fences(acq_rel), std::nullopt);
    EXPECT_EQ(broken_by({store(0, x, seq_cst), load(0, y, seq_cst), store(1, y, seq_cst),
                         load(1, x, seq_cst, 1)}),
              Axiom::sequential_consistency);
}

TEST(Axioms, HappensBeforeAloneDoesNotOrderSeqCstAccesses) {
    const auto with_store = [](MemoryOrder order) {
        return broken_by({store(0, x, seq_cst), store(0, y, order), update(1, y, seq_cst),
                          store(2, y, seq_cst), load(2, x, seq_cst, 1)});
    };
    EXPECT_EQ(with_store(release), std::nullopt);
    EXPECT_EQ(with_store(seq_cst), Axiom::sequential_consistency);
}

TEST(Axioms, AReasonLeavesOutWhatHasNoPartInIt) {
    const std::vector<Event> events{store(0, x, relaxed),
                                    load(0, y, relaxed),
                                    {0, Kind::gives},
                                    {1, Kind::takes},
                                    load(1, x, relaxed, 1)};
    const Inconsistency found = find_inconsistency(events).value_or(Inconsistency{});
    EXPECT_EQ(found.culprit, 4U);
    EXPECT_EQ(std::ranges::count(found.links, Link::Relation::meets, &Link::relation), 1);
    EXPECT_TRUE(std::ranges::none_of(
        found.links, [](const Link& link) { return link.from == 1 || link.to == 1; }));
}

}  // namespace
}  // namespace plait::runtime::axioms
