// An exception that only one schedule throws skips the unlock.
// expect: sc=deadlock rc11=deadlock
// flags: -std=c++20
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

static std::mutex mutex;
static std::map<int, int> table;

static int look_up(int key) {
    mutex.lock();
    int value = table.at(key);
    mutex.unlock();
    return value;
}

int main() {
    std::jthread writer{[] {
        std::lock_guard guard{mutex};
        table[1] = 2;
    }};
    try {
        look_up(1);
    } catch (const std::out_of_range&) {
    }
}
