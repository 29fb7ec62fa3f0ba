// Inputs, labels, atomic functions and GenMC's header work in C++, where `new` fails by throwing.
// expect: sc=verified tso=verified rc11=verified
// flags: --leaks --allocation-failures 1
#include <genmc.h>
#include <plait.h>

#include <cassert>
#include <memory>
#include <new>

static long total;

static void __VERIFIER_atomic_add(long amount) { total += amount; }

static void *add(void *)
{
    try {
        auto amount = std::make_unique<long>(plait_choose(1, 3));
        plait_assume(amount);
        __VERIFIER_assume(*amount != 2);
        __VERIFIER_atomic_add(*amount);
    } catch (const std::bad_alloc &) {
        plait_reachable("out of memory");
        __VERIFIER_atomic_add(1);
    }
    return nullptr;
}

int main()
{
    __VERIFIER_thread_t other = __VERIFIER_spawn(add, nullptr);
    add(nullptr);
    __VERIFIER_join(other);
    assert(total % 2 == 0 && total <= 6);
}
