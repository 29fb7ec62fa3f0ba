// A short wait may be woken in time, and a long one may time out, whatever the stand-in clock says.
// expect: sc=assertion rc11=assertion
// flags: -std=c++11
#include <cassert>
#include <condition_variable>
#include <mutex>
#include <thread>

int main() {
    std::mutex mutex;
    std::condition_variable changed;
    std::unique_lock<std::mutex> lock{mutex};
    std::thread waker{[&] { changed.notify_all(); }};
    const auto brief = changed.wait_for(lock, std::chrono::milliseconds(1));
    const auto lengthy = changed.wait_for(lock, std::chrono::hours(1));
    waker.join();
    assert(brief == std::cv_status::timeout || lengthy == std::cv_status::no_timeout);  // BUG
}
