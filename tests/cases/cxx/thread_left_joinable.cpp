// One schedule returns before the join.
// expect: sc=crash rc11=crash
// says: a std::thread that is joinable is destroyed
#include <atomic>
#include <thread>

static std::atomic<bool> done;

int main() {
    std::thread worker{[] { done = true; }};
    if (!done)
        worker.join();
}  // BUG
