// Each of the library's waits wakes up, and orders what it promises.
// expect: sc=verified rc11=verified
// flags: -std=c++20
#include <atomic>
#include <barrier>
#include <cassert>
#include <condition_variable>
#include <future>
#include <iostream>
#include <latch>
#include <memory>
#include <mutex>
#include <thread>

using namespace std::chrono_literals;

template <class Work>
static void in_two_threads(Work work) {
    std::thread other{work, 1};
    work(0);
    other.join();
}

static void lock_that_waits_on_an_atomic() {
    std::atomic_flag taken;
    int count = 0;
    in_two_threads([&](int) {
        while (taken.test_and_set(std::memory_order_acquire))
            taken.wait(true, std::memory_order_relaxed);
        std::cout << "count " << ++count << std::endl;
        taken.clear(std::memory_order_release);
        taken.notify_one();
        std::cout << "done " << 1.5 << '\n';
    });
    assert(count == 2);
}

static void phases_with_a_completion() {
    int parts[2] = {}, sum = 0;
    std::barrier barrier{2, [&]() noexcept { sum += parts[0] + parts[1]; }};
    in_two_threads([&](int me) {
        parts[me] = 1;
        barrier.arrive_and_wait();
        assert(sum == 2);
        if (me == 1)
            return barrier.arrive_and_drop();
        barrier.wait(barrier.arrive());
        barrier.arrive_and_wait();
        assert(sum == 6);
    });
}

static void once_after_an_exception() {
    std::once_flag once;
    std::latch tried{2};
    int tries = 0;
    in_two_threads([&](int) {
        try {
            std::call_once(once, [&] { ++tries == 1 ? throw 0 : 0; });
        } catch (int) {
        }
        tried.arrive_and_wait();
        assert(tries == 2);
    });
}

static void locks_in_any_order() {
    std::mutex mutexes[3];
    int count = 0;
    in_two_threads([&](int me) {
        {
            const std::scoped_lock two{mutexes[me], mutexes[1 - me]};
            count++;
        }
        const std::scoped_lock three{mutexes[2 * me], mutexes[1], mutexes[2 - 2 * me]};
        count++;
    });
    assert(count == 4);
}

static void shared_pointers() {
    std::atomic<std::shared_ptr<int>> current{std::make_shared<int>(1)};
    in_two_threads([&](int me) {
        if (me == 1)
            current = std::make_shared<int>(2);
        assert(*current.load() > me);
    });
}

static void stop_request() {
    std::mutex mutex;
    std::condition_variable_any never;
    std::jthread sleeper{[&](std::stop_token token) {
        std::unique_lock lock{mutex};
        assert(!never.wait(lock, token, [] { return false; }));
    }};
}

static void timed_waits_and_the_end_of_a_thread() {
    std::mutex mutex;
    std::condition_variable changed;
    bool ended = false;
    auto result = std::async([&] {
        std::unique_lock lock{mutex};
        ended = true;
        std::notify_all_at_thread_exit(changed, std::move(lock));
    });
    while (result.wait_for(1ms) != std::future_status::ready) {
    }
    std::unique_lock lock{mutex};
    assert(changed.wait_for(lock, 1h, [&] { return ended; }));
}

int main() {
    lock_that_waits_on_an_atomic();
    phases_with_a_completion();
    once_after_an_exception();
    locks_in_any_order();
    shared_pointers();
    stop_request();
    timed_waits_and_the_end_of_a_thread();
}
