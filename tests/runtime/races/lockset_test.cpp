#include "runtime/races/lockset.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "tests/runtime/races/vector_clock_oracle.hpp"

namespace plait::runtime {
namespace {

constexpr std::uint64_t data = 0x1000;
constexpr std::uint64_t flag = 0x2000;

RaceAccess plain_read(ThreadId thread, std::uint64_t address = data, std::uint64_t size = 4) {
    return {thread, address, size, false, false, 0};
}

RaceAccess plain_write(ThreadId thread, std::uint64_t address = data, std::uint64_t size = 4) {
    return {thread, address, size, true, false, 0};
}

// Thread 1 writes data and sets a flag; thread 2 sees the flag and reads the data.
struct MessagePassing : testing::Test {
    LocksetChecker checker;

    MessagePassing() { checker.access(plain_write(1)); }

    bool arrives(MemoryOrder order) {
        checker.atomic_read(2, flag, order);
        return !checker.access(plain_read(2));
    }
};

TEST_F(MessagePassing, NeedsBothReleaseAndAcquire) {
    checker.atomic_write(1, flag, MemoryOrder::relaxed, false);
    EXPECT_FALSE(arrives(MemoryOrder::acquire));
    checker.atomic_write(1, flag, MemoryOrder::release, false);
    EXPECT_FALSE(arrives(MemoryOrder::relaxed));
    EXPECT_TRUE(arrives(MemoryOrder::acquire));
}

TEST_F(MessagePassing, UpdatesContinueAReleaseSequence) {
    checker.atomic_write(1, flag, MemoryOrder::release, false);
    checker.atomic_write(3, flag, MemoryOrder::relaxed, true);
    EXPECT_TRUE(arrives(MemoryOrder::acquire));
}

TEST_F(MessagePassing, AStoreEndsEvenItsOwnThreadsReleaseSequence) {
    checker.atomic_write(1, flag, MemoryOrder::release, false);
    checker.atomic_write(1, flag, MemoryOrder::relaxed, false);
    EXPECT_FALSE(arrives(MemoryOrder::acquire));
}

TEST_F(MessagePassing, FencesUpgradeRelaxedAccesses) {
    checker.fence(1, MemoryOrder::release);
    checker.atomic_write(1, flag, MemoryOrder::relaxed, false);
    EXPECT_FALSE(arrives(MemoryOrder::relaxed));
    checker.fence(2, MemoryOrder::acquire);
    EXPECT_TRUE(arrives(MemoryOrder::relaxed));
}

TEST_F(MessagePassing, FencesDoNotUpgradePlainAccesses) {
    checker.fence(1, MemoryOrder::seq_cst);
    checker.atomic_write(1, flag, MemoryOrder::plain, false);
    EXPECT_FALSE(arrives(MemoryOrder::acquire));
}

TEST_F(MessagePassing, ABufferedStorePublishesWhatPrecededItsIssue) {
    const Snapshot store = checker.prepare_write(1, MemoryOrder::release);
    checker.access(plain_write(1, data + 4));
    EXPECT_FALSE(arrives(MemoryOrder::acquire));
    checker.commit_write(flag, store);
    EXPECT_TRUE(arrives(MemoryOrder::acquire));
    EXPECT_EQ(checker.access(plain_read(2, data + 4)), plain_write(1, data + 4));
}

TEST(Lockset, FreeingAHugeObjectRacesWithAnyAccessToIt) {
    constexpr std::uint64_t size = 1ULL << 46;
    LocksetChecker checker;
    EXPECT_FALSE(checker.access(plain_read(1, size / 2)));
    EXPECT_EQ(checker.access(plain_write(2, 3, size)), plain_read(1, size / 2));
    EXPECT_EQ(checker.access(plain_read(1, size / 3)), plain_write(2, 3, size));
    EXPECT_FALSE(checker.access(plain_read(1, 3 + size)));
    checker.forget(3, size);
    EXPECT_FALSE(checker.access(plain_write(3, size / 2)));
}

TEST(Lockset, FindsTheOneUnjoinedReaderAmongThousands) {
    constexpr ThreadId readers = 3000;
    constexpr ThreadId unjoined = 1234;
    LocksetChecker checker;
    checker.access(plain_write(0));
    for (ThreadId reader = 1; reader <= readers; ++reader) {
        checker.create(0, reader);
        ASSERT_FALSE(checker.access(plain_read(reader)));
        if (reader != unjoined) {
            checker.join(0, reader);
        }
    }
    EXPECT_EQ(checker.access(plain_write(0)), plain_read(unjoined));
}

// Feeds one random trace to the checker and the oracle, and compares them at each access.
class RandomTrace {
public:
    explicit RandomTrace(unsigned seed) : random_(seed) {}

    // How many accesses raced.
    int run() {
        const std::uint64_t steps = 20 + below(300);
        for (std::uint64_t i = 0; i < steps && !testing::Test::HasFailure(); ++i) {
            step(threads_[below(threads_.size())]);
        }
        return races_;
    }

private:
    struct BufferedStore {
        std::uint64_t key;
        Snapshot snapshot;
        VectorClockOracle::Clock clock;
    };

    std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

    void both(auto call) {
        call(checker_);
        call(oracle_);
    }

    void step(ThreadId thread) {
        const std::uint64_t key = below(3);
        const auto order = static_cast<MemoryOrder>(below(PLAIT_SEQ_CST + 1));
        switch (below(14)) {
            case 0: create_or_join(thread); break;
            case 1: both([&](auto& side) { side.release(thread, key); }); break;
            case 2: both([&](auto& side) { side.acquire(thread, key); }); break;
            case 3: both([&](auto& side) { side.fence(thread, order); }); break;
            case 4: both([&](auto& side) { side.atomic_write(thread, key, order, false); }); break;
            case 5: both([&](auto& side) { side.atomic_write(thread, key, order, true); }); break;
            case 6:
            case 7: both([&](auto& side) { side.atomic_read(thread, key, order); }); break;
            case 8: issue_or_commit(thread, key, order); break;
            default: touch_memory(thread);
        }
    }

    void create_or_join(ThreadId thread) {
        const auto other = static_cast<ThreadId>(below(VectorClockOracle::thread_limit));
        if (!std::exchange(started_[other], true)) {
            both([&](auto& side) { side.create(thread, other); });
            threads_.push_back(other);
        } else if (other != thread && std::erase(threads_, other) != 0) {
            both([&](auto& side) { side.join(thread, other); });
        }
    }

    void issue_or_commit(ThreadId thread, std::uint64_t key, MemoryOrder order) {
        std::deque<BufferedStore>& buffer = buffers_[thread];
        if (buffer.empty() || below(3) == 0) {
            buffer.push_back(
                {key, checker_.prepare_write(thread, order), oracle_.prepare_write(thread, order)});
            return;
        }
        checker_.commit_write(buffer.front().key, buffer.front().snapshot);
        oracle_.commit_write(buffer.front().key, buffer.front().clock);
        buffer.pop_front();
    }

    void touch_memory(ThreadId thread) {
        // Small accesses cluster around the boundaries that large ones span.
        const std::uint64_t address = data + 512 * below(3) - 8 + below(2) * below(24);
        const std::uint64_t size = below(16) == 0 ? below(1200) : 1U << below(5);
        if (below(20) == 0) {
            both([&](auto& side) { side.forget(address, size); });
            return;
        }
        const RaceAccess access{thread, address, size, below(2) == 0, below(3) == 0, ++last_tag_};
        const std::vector<RaceAccess> expected = oracle_.races(access);
        if (!expected.empty() && below(race_odds_) != 0) {
            return;
        }
        oracle_.record(access);
        const std::optional<RaceAccess> found = checker_.access(access);
        ASSERT_EQ(found.has_value(), !expected.empty()) << "at access " << access.tag;
        if (found) {
            EXPECT_GT(std::ranges::count(expected, *found), 0) << "at access " << access.tag;
            ++races_;
        }
    }

    std::mt19937_64 random_;
    // Most traces leave out most of their races, so that what remains is ordered, or nearly so.
    std::uint64_t race_odds_ = 1U << below(8);
    LocksetChecker checker_;
    VectorClockOracle oracle_;
    std::vector<ThreadId> threads_{0, 1};
    std::array<bool, VectorClockOracle::thread_limit> started_{true, true};
    std::array<std::deque<BufferedStore>, VectorClockOracle::thread_limit> buffers_;
    std::uint32_t last_tag_ = 0;
    int races_ = 0;
};

TEST(Lockset, AgreesWithVectorClocksOnRandomTraces) {
    constexpr unsigned traces = 20000;
    unsigned racy = 0;
    for (unsigned seed = 0; seed < traces; ++seed) {
        racy += RandomTrace(seed).run() > 0 ? 1 : 0;
        ASSERT_FALSE(HasFailure()) << "seed " << seed;
    }
    EXPECT_GT(racy, traces / 5);
    EXPECT_GT(traces - racy, traces / 5);
}

}  // namespace
}  // namespace plait::runtime
