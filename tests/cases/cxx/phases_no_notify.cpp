// Nobody notifies the thread that waits on the atomic.
// expect: sc=deadlock rc11=deadlock
// flags: -std=c++20
#include <atomic>
#include <barrier>
#include <cassert>
#include <latch>
#include <semaphore>
#include <thread>

int main() {
    std::latch started{2};
    std::barrier halfway{2};
    std::binary_semaphore turn{1};
    std::atomic<bool> go{false};
    int cells[2] = {}, sum = 0;
    auto work = [&](int me) {
        started.count_down();
        go.wait(false);
        cells[me] = me + 1;
        halfway.arrive_and_wait();
        turn.acquire();
        sum += cells[1 - me];
        turn.release();
    };
    {
        std::jthread one{work, 0}, two{work, 1};
        started.wait();
        go = true;
    }
    assert(sum == 3);
}
