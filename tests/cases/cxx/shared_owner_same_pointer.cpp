// Two threads use one shared_ptr object, and not copies of it.
// expect: sc=data-race|use-after-free rc11=data-race|use-after-free
// flags: -std=c++20
#include <atomic>
#include <cassert>
#include <memory>
#include <thread>

static std::atomic<int> destroyed;

struct Resource {
    int value = 7;
    ~Resource() { ++destroyed; }
};

int main() {
    auto owner = std::make_shared<Resource>();
    std::weak_ptr<Resource> observer = owner;
    {
        std::jthread user{[&owner]() mutable { owner.reset(); }};
        std::jthread watcher{[observer] {
            if (auto seen = observer.lock())
                assert(seen->value == 7);
        }};
        owner.reset();
    }
    assert(destroyed == 1);
}
