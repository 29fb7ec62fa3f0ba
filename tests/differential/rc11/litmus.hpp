#pragma once

#include <string_view>
#include <vector>

#include "tests/differential/program.hpp"

namespace plait::differential::rc11 {

/// The first letter of a step. The rest is its object, its digits and its orders.
enum class Verb : char {
    // On the variables x, y, z, d and e.
    load = 'R',              // Rx.acq
    store = 'W',             // Wx1.rel
    add = 'A',               // Ax1
    exchange = 'X',          // Xx2.ar
    compare_exchange = 'C',  // Cx01.sc.acq: from 0 to 1, and acquire if it fails
    fence = 'F',             // F.sc
    spin_until = 'S',        // Sx1: load until it is 1
    spin_while = 'N',        // Nx0: load until it is not 0
    test_and_set = 'T',      // Tx1: exchange until it was 0
    spin_exchange = 'K',     // Kx01: compare and exchange until that succeeds
    increment = 'I',         // Ix1: add by a loop of compare and exchange
    poll = 'Q',              // Qx1: load under the mutex m until it is 1
    busy_poll = 'H',         // Hx1: the same under a test-and-set lock
    spin_toggling = 'J',     // Jx1: load until it is 1, and flip a local each time

    // On the mutexes m and n, the spinlock s, the rwlock as r or w, and the semaphore p.
    lock = 'L',
    unlock = 'U',
    try_lock = 'Y',  // only if it succeeds do the steps up to the unlock run
    spin_try = 'Z',  // try until it succeeds
    barrier = 'B',

    // On the one shared pointer.
    publish = 'P',  // P1.rel: a new block that holds 1
    get = 'G',      // read what it points to, if anything
    dispose = 'D',  // exchange it for null, and free the block

    guard = '?',  // ?1: the rest of the thread runs only if the last result is 1
    fork = '+',   // this thread creates the next one, here
    join = '-',   // and joins it here, or else at its end
};

struct Step {
    Verb verb = Verb::load;
    char object = 0;
    Value value = 0;
    Value desired = 0;
    /// Written na, rlx, acq, rel, ar or sc.
    Order order = Order::relaxed;
    Order failure_order = Order::relaxed;
};

using Steps = std::vector<Step>;

/// A short form for small programs. Store buffering is "Wx1 Ry | Wy1 Rx", and steps after a ";" are
/// what main does once it has joined the threads.
struct Litmus {
    std::vector<Steps> threads;
    Steps finally = {};

    /// The threads return their results in one number, instead of storing each to a global.
    bool returns_results = false;
    bool main_is_last_thread = false;
    bool weak_failures = false;
};

Litmus parse_litmus(std::string_view text);

/// Its outcome has what each load, addition, exchange, compare-and-exchange, `spin_while` and `get`
/// has read, whether each try succeeded and each flipped local, in the order of the text.
Program program_of(const Litmus& litmus);

}  // namespace plait::differential::rc11
