// Threads and their synchronisation, with one thread at work at a time.
#include <atomic>
#include <barrier>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <latch>
#include <memory>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <thread>

using namespace std::chrono_literals;

template <class Action>
static void fails(Action action) {
    try {
        action();
        std::puts("no exception");
    } catch (const std::system_error& error) {
        std::printf("%d %s\n", error.code().value(), error.what());
    } catch (const std::exception& error) {
        std::puts(error.what());
    }
}

static void locks() {
    std::timed_mutex timed;
    std::recursive_mutex recursive;
    std::shared_timed_mutex shared;
    const std::scoped_lock both(timed, recursive);
    const std::shared_lock reader(shared);
    std::printf("%d ", recursive.try_lock());
    recursive.unlock();
    std::thread([&] {
        std::printf("%d %d %d %d\n", timed.try_lock_for(1ms), recursive.try_lock(),
                    shared.try_lock_for(1ms), std::shared_lock(shared, 1ms).owns_lock());
    }).join();
    fails([] { std::unique_lock<std::mutex>().lock(); });
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::printf("%d %d\n", std::condition_variable().wait_for(lock, 1ms) == std::cv_status::timeout,
                std::condition_variable_any().wait_for(lock, 0.001s, [] { return false; }));
    std::once_flag once;
    std::call_once(once, std::puts, "once");
    std::call_once(once, std::puts, "twice");
}

static void threads() {
    struct Own {
        ~Own() { std::puts("thread-local"); }
    };
    fails([] { std::thread().join(); });
    fails([] { std::thread().detach(); });
    std::promise<int> promise;
    auto future = promise.get_future();
    std::thread([&] {
        promise.set_value_at_thread_exit(4);
        thread_local Own own;
        std::printf("%d ", future.wait_for(0s) == std::future_status::timeout);
    }).join();
    std::printf("%d\n", future.get());
    std::stop_source source;
    const std::stop_callback callback(source.get_token(), [] { std::puts("stopped"); });
    std::printf("%d ", source.request_stop());
    std::printf("%d %d\n", source.request_stop(), std::thread::hardware_concurrency() > 0);
    const auto before = std::chrono::steady_clock::now();
    std::this_thread::sleep_for(1ms);
    std::this_thread::sleep_until(std::chrono::system_clock::now() + 1ms);
    std::printf("%d\n", std::chrono::steady_clock::now() > before);
}

static void futures() {
    std::promise<void> promise;
    const auto shared = promise.get_future().share();
    fails([&] { promise.get_future(); });
    promise.set_exception(std::make_exception_ptr(std::runtime_error("kept")));
    fails([&] { promise.set_value(); });
    fails([&] { shared.get(); });
    fails([&] { shared.get(); });
    auto orphan = std::promise<int>().get_future();
    fails([&] { orphan.get(); });
    fails([] { std::future<int>().get(); });
    auto deferred = std::async(std::launch::deferred, [](int x) { return x + 1; }, 1);
    std::printf("%d ", deferred.wait_for(1s) == std::future_status::deferred);
    std::packaged_task<int(int)> task([](int x) { return 2 * x; });
    task(deferred.get());
    std::printf("%d %d\n", task.get_future().get(), std::async([] { return 5; }).get());
}

static void counters() {
    static constinit std::latch latch(3);
    latch.count_down(2);
    std::printf("%d %d ", latch.try_wait(), std::latch(0).try_wait());
    latch.arrive_and_wait();
    std::counting_semaphore<4> semaphore(0);
    std::printf("%d %d ", latch.try_wait(), semaphore.try_acquire());
    semaphore.release(2);
    semaphore.acquire();
    std::printf("%d ", semaphore.try_acquire_for(1ms));
    std::printf("%d ", semaphore.try_acquire());
    std::barrier barrier(3, []() noexcept { std::printf("phase "); });
    auto token = barrier.arrive(2);
    barrier.arrive_and_drop();
    barrier.wait(std::move(token));
    barrier.arrive_and_drop();
    barrier.arrive_and_wait();
    barrier.arrive_and_wait();
    std::atomic<double> real(0.0);
    real.wait(-0.0);
    real.notify_all();
    auto pointer = std::make_shared<int>(1), expected = pointer;
    std::atomic_compare_exchange_strong(&pointer, &expected, std::make_shared<int>(2));
    std::atomic<std::shared_ptr<int>> atomic(std::atomic_load(&pointer));
    std::printf("%d ", *atomic.exchange(expected));
    std::printf("%ld\n", expected.use_count());
}

int main() {
    counters();
    locks();
    threads();
    futures();
    std::puts("end of probe");
}
