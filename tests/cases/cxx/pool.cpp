// A pool of std::function tasks stops when asked.
// expect: sc=verified rc11=verified
// flags: -std=c++20
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

class Pool {
public:
    explicit Pool(int size) {
        for (int i = 0; i < size; i++)
            workers_.emplace_back(&Pool::work, this);
    }
    ~Pool() {
        {
            std::lock_guard guard{mutex_};
            stopping_ = true;
        }
        wake_.notify_all();
        for (auto& worker : workers_)
            worker.join();
    }
    void post(std::function<void()> task) {
        {
            std::lock_guard guard{mutex_};
            tasks_.push(std::move(task));
        }
        wake_.notify_one();
    }

private:
    void work() {
        for (;;) {
            std::unique_lock lock{mutex_};
            wake_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
            if (tasks_.empty())
                return;
            auto task = std::move(tasks_.front());
            tasks_.pop();
            lock.unlock();
            task();
        }
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::queue<std::function<void()>> tasks_;
    std::atomic<bool> stopping_{false};
    std::vector<std::thread> workers_;
};

int main() {
    std::atomic<int> sum{0};
    {
        Pool pool{2};
        for (int i = 1; i <= 3; i++)
            pool.post([&sum, i] { sum += i; });
    }
    assert(sum == 6);
}
