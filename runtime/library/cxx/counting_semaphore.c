/* The count is a hidden cell. Every call reads the object, which checks that it is alive. */
#include "../model.h"
#include "include/plait/waiting.h"

#define COUNT_OF(object) CELL_OF(object, SEMAPHORE_CELL)

static void check_alive(const int* object) {
    (void)*object;
}

static void check_count(long count) {
    if (count < 0) {
        LOCK_MISUSE("a semaphore is given a negative count");
    }
}

void __plait_semaphore_begin(void* object, long count) {
    check_count(count);
    *(int*)object = 1;
    __plait_cell_store(COUNT_OF(object), count, PLAIT_UNFENCED);
}

void __plait_semaphore_release(void* object, long count) {
    check_count(count);
    check_alive(object);
    CELL_ADD(COUNT_OF(object), count, __ATOMIC_RELEASE);
}

void __plait_semaphore_acquire(void* object) {
    check_alive(object);
    __plait_cell_add(COUNT_OF(object), PLAIT_WAIT_SET, ALL_BITS, -1, __ATOMIC_ACQUIRE);
}

int __plait_semaphore_try_acquire(void* object) {
    check_alive(object);
    return !is_seen_clear(COUNT_OF(object)) &&
           __plait_cell_add(COUNT_OF(object), PLAIT_IF_SET, ALL_BITS, -1,
                            __ATOMIC_ACQUIRE | PLAIT_ATTEMPT) != 0;
}
