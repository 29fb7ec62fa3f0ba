// The report names the throw, though the thread's frames are gone by then.
// expect: sc=crash rc11=crash
// says: nothing catches an exception of type std::out_of_range: too late
#include <atomic>
#include <stdexcept>
#include <thread>

static std::atomic<bool> closed;

static void use() {
    if (closed)
        throw std::out_of_range{"too late"};  // BUG
}

int main() {
    std::thread worker{use};
    closed = true;
    worker.join();
}
