// A relaxed flag does not make a semaphore, a latch or a future show what came before it.
// expect: rc11=assertion
// flags: -std=c++20 --no-repair
#include <atomic>
#include <cassert>
#include <future>
#include <latch>
#include <semaphore>
#include <thread>

int main() {
    std::binary_semaphore semaphore{0};
    std::latch latch{1};
    std::promise<void> promise;
    const auto future = promise.get_future();
    std::atomic<bool> done{false};
    std::thread other{[&] {
        semaphore.release();
        latch.count_down();
        promise.set_value();
        done.store(true, std::memory_order_relaxed);
    }};
    if (done.load(std::memory_order_relaxed)) {
        const bool is_ready = future.wait_for(std::chrono::seconds(1)) == std::future_status::ready;
        assert(is_ready || semaphore.try_acquire() || latch.try_wait());  // BUG
    }
    other.join();
}
