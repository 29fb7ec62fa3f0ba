// The guard is a temporary, and lets go at once.
// expect: sc=data-race rc11=data-race
// flags: -std=c++20
#include <cassert>
#include <mutex>
#include <thread>
#include <vector>

int main() {
    std::mutex mutex;
    int count = 0;
    std::vector<std::thread> threads;
    for (int i = 0; i < 3; i++)
        threads.emplace_back([&] {
            std::lock_guard{mutex};
            ++count;  // BUG
        });
    for (auto& thread : threads)
        thread.join();
    assert(count == 3);
}
