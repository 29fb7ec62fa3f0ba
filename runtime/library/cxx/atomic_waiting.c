/* The threads that wait on an atomic are sleepers under its address.
 *
 * A notification releases and a registration acquires, so that under any memory model a waiter
 * either is woken or sees the new value. That hides no race, since the waiter's first look takes
 * neither step. Every write is an update, so that none ends a release sequence. */
#include "../sleepers.h"
#include "include/plait/waiting.h"

static plait_word own_bit(void) {
    return (plait_word)1 << __plait_self();
}

void __plait_atomic_register(const volatile void* object) {
    if (__plait_self() >= SLEEPER_LIMIT) {
        __plait_refusal(
            "only the first 128 threads can wait on an atomic: check the program with fewer "
            "threads");
    }
    CELL_ADD((void*)object, own_bit(), __ATOMIC_ACQUIRE);
}

/* A notification that it took meanwhile was meant for a thread that is blocked. */
void __plait_atomic_withdraw(const volatile void* object) {
    plait_word bit = own_bit();
    if (!(__plait_cell_add((void*)object, PLAIT_IF_SET, bit, -bit, __ATOMIC_RELAXED) & bit)) {
        __plait_cell_clear_one((void*)object, __ATOMIC_RELAXED);
    }
}

void __plait_atomic_sleep(const volatile void* object) {
    await_wakeup((void*)object, own_bit(), 0, __ATOMIC_ACQUIRE);
}

void __plait_atomic_notify_one(const volatile void* object) {
    __plait_cell_clear_one((void*)object, __ATOMIC_RELEASE);
}

void __plait_atomic_notify_all(const volatile void* object) {
    __plait_cell_clear_all((void*)object, __ATOMIC_RELEASE);
}
