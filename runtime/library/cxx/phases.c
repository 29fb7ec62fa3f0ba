/* std::barrier. If arriving and waiting are never apart, a phase is a round of the runtime's
 * barrier, which the provers know well. Otherwise a hidden cell has the arrivals that are still
 * missing, the number that the next phase expects, and the phase's parity. */
#include "../model.h"
#include "include/plait/waiting.h"

/* The front end makes this constant. */
_Bool __plait_program_mentions___plait_phase_split(void);

enum { EXPECTED_SHIFT = 32, PARITY_SHIFT = 127 };

#define COUNTS_OF(object) CELL_OF(object, SEMAPHORE_CELL)
#define PARITY ((plait_word)1 << PARITY_SHIFT)

static _Noreturn void fail_to_arrive(void) {
    __plait_violation(PLAIT_BARRIER_MISUSE, "a barrier gets more arrivals than its phase expects");
}

int __plait_phases_are_whole(void) {
    return !__plait_program_mentions___plait_phase_split();
}

void __plait_phase_split(void) {}

int __plait_phase_meet(void* object, int meeting, long expected) {
    if (expected == 0) {
        fail_to_arrive();
    }
    return __plait_barrier_wait(CELL_OF(object, meeting == 0 ? BARRIER_CELL : COMPLETION_CELL),
                                expected);
}

void __plait_phase_begin(void* object, long expected) {
    if ((unsigned long)expected > __INT_MAX__) {
        __plait_violation(PLAIT_BARRIER_MISUSE, "a barrier's count is negative or too large");
    }
    if (!__plait_phases_are_whole()) {
        __plait_cell_store(COUNTS_OF(object), expected | expected << EXPECTED_SHIFT,
                           PLAIT_UNFENCED);
    }
}

/* An arrival learns nothing of the others, unless it is the last. */
int __plait_phase_arrive(void* object, long count, long dropped) {
    plait_word before =
        CELL_ADD(COUNTS_OF(object), -(count + (dropped << EXPECTED_SHIFT)), __ATOMIC_RELEASE);
    long missing = (unsigned)before;
    if ((count <= 0) | (count > missing)) {
        fail_to_arrive();
    }
    int parity = (int)(before >> PARITY_SHIFT);
    if (count < missing) {
        return parity;
    }
    __plait_cell_load(COUNTS_OF(object), __ATOMIC_ACQUIRE);
    return parity | __PLAIT_LAST_ARRIVAL;
}

void __plait_phase_complete(void* object) {
    unsigned expected = __plait_cell_load(COUNTS_OF(object), __ATOMIC_RELAXED) >> EXPECTED_SHIFT;
    CELL_ADD(COUNTS_OF(object), PARITY | expected, __ATOMIC_RELEASE);
}

void __plait_phase_wait(const void* object, int arrival) {
    enum { ORDER = __ATOMIC_ACQUIRE | PLAIT_UNFENCED };
    if (arrival & __PLAIT_ODD_PHASE) {
        __plait_cell_add(COUNTS_OF(object), PLAIT_WAIT_CLEAR, PARITY, 0, ORDER);
    } else {
        __plait_cell_add(COUNTS_OF(object), PLAIT_WAIT_SET, PARITY, 0, ORDER);
    }
}
