// A static local, call_once and a thread_local are each initialised as the language promises.
// expect: sc=verified rc11=verified
// flags: -std=c++20
#include <atomic>
#include <cassert>
#include <mutex>
#include <string>
#include <thread>

static std::atomic<int> built, ended;
static std::once_flag once;
static int configured;

struct Registry {
    Registry() { ++built; }
    std::string name = "registry";
};

struct Scratch {
    int uses = 0;
    ~Scratch() { ended += uses; }
};

static void work() {
    static Registry registry;
    thread_local Scratch scratch;
    std::call_once(once, [] { ++configured; });
    scratch.uses++;
    assert(registry.name.size() == 8 && configured == 1);
}

int main() {
    {
        std::jthread one{work}, two{work};
    }
    assert(built == 1 && ended == 2);
}
