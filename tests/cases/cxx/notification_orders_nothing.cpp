// Neither a notification nor an arrival at a barrier makes up for a relaxed flag.
// expect: sc=data-race rc11=data-race
// flags: -std=c++20
#include <atomic>
#include <barrier>
#include <thread>

int main() {
    std::atomic<bool> ready{false};
    std::barrier unfinished{3};
    int data = 0;
    std::thread writer{[&] {
        data = 1;  // BUG
        (void)unfinished.arrive();
        ready.store(true, std::memory_order_relaxed);
        ready.notify_all();
    }};
    ready.wait(false, std::memory_order_relaxed);
    (void)unfinished.arrive();
    data++;  // BUG
    writer.join();
}
