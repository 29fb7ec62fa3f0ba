// Lambdas in a vector of threads share a counter under a lock_guard.
// expect: sc=verified rc11=verified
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
            std::lock_guard guard{mutex};
            ++count;
        });
    for (auto& thread : threads)
        thread.join();
    assert(count == 3);
}
