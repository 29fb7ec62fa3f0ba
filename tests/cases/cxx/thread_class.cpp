// Equal jthreads are counted and not named, though main uses their stop states between the joins.
// expect: sc=verified rc11=verified
// flags: -std=c++20 --engine=search --timeout 60
#include <atomic>
#include <cassert>
#include <thread>
#include <vector>

static std::atomic<int> tickets;
static int last;

int main() {
    {
        std::vector<std::jthread> threads;
        for (int i = 0; i < 24; i++)
            threads.emplace_back([] {
                if (tickets.fetch_add(1, std::memory_order_relaxed) == 23)
                    last++;
            });
    }
    assert(last == 1);
}
