// A consumer that waits without a loop finds the queue empty.
// expect: sc=assertion rc11=assertion
// flags: -std=c++20
#include <cassert>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

template <class T>
class Channel {
public:
    void send(T value) {
        std::lock_guard guard{mutex_};
        items_.push_back(std::move(value));
        changed_.notify_all();
    }
    T receive() {
        std::unique_lock lock{mutex_};
        if (items_.empty())
            changed_.wait(lock);
        assert(!items_.empty());  // BUG
        T value = std::move(items_.front());
        items_.pop_front();
        return value;
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<T> items_;
};

int main() {
    Channel<std::string> channel;
    std::string first, second;
    {
        std::jthread one{[&] { first = channel.receive(); }};
        std::jthread two{[&] { second = channel.receive(); }};
        channel.send("short");
        channel.send("long enough to be on the heap");
    }
    assert(first != second);
}
