// Unwinding releases a guard.
// expect: sc=verified rc11=verified
// flags: -std=c++20
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

static std::mutex mutex;
static std::map<int, int> table;

static int look_up(int key) {
    std::lock_guard guard{mutex};
    int value = table.at(key);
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
