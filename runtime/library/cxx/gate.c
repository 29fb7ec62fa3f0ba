/* Latches, and the readiness of futures. The hidden cell has a latch's count, and above it OPEN. */
#include "../model.h"
#include "include/plait/waiting.h"

#define GATE_OF(object) CELL_OF(object, SEMAPHORE_CELL)
#define OPEN ((plait_word)1 << 64)

void __plait_gate_shut(const void* object) {
    __plait_cell_store(GATE_OF(object), 0, PLAIT_UNFENCED);
}

void __plait_gate_open(const void* object) {
    __plait_cell_store(GATE_OF(object), OPEN, __ATOMIC_RELEASE);
}

int __plait_gate_is_open(const void* object) {
    enum { ORDER = __ATOMIC_ACQUIRE | PLAIT_UNFENCED | PLAIT_ATTEMPT };
    return (__plait_cell_load(GATE_OF(object), ORDER) & OPEN) != 0;
}

void __plait_gate_wait(const void* object) {
    __plait_cell_add(GATE_OF(object), PLAIT_WAIT_SET, OPEN, 0, __ATOMIC_ACQUIRE | PLAIT_UNFENCED);
}

/* The update that opens continues the release sequences of all counts. */
void __plait_gate_count(const void* object, long count, long expected) {
    long total = (long)CELL_ADD(GATE_OF(object), count, __ATOMIC_RELEASE) + count;
    if ((count < 0) | (total > expected)) {
        __plait_violation(PLAIT_BARRIER_MISUSE, "a latch is counted down below zero");
    }
    if ((count != 0) & (total == expected)) {
        CELL_ADD(GATE_OF(object), OPEN, __ATOMIC_RELAXED);
    }
}
