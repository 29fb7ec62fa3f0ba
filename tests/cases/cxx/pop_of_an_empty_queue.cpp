// The lock is given up between the test and the pop, which touches only valid memory.
// expect: sc=assertion rc11=assertion
#include <mutex>
#include <queue>
#include <thread>

std::queue<int> jobs;
std::mutex guard;

bool has_job() {
    const std::lock_guard<std::mutex> lock(guard);
    return !jobs.empty();
}

void work() {
    if (has_job()) {
        const std::lock_guard<std::mutex> lock(guard);
        jobs.pop();  // BUG
    }
}

int main() {
    jobs.push(1);
    std::thread other(work);
    work();
    other.join();
}
