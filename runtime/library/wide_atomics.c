/* The lock around each operation on an atomic object of more than 16 bytes; the front end calls
 * these. Its orders are relaxed, so it gives no happens-before. It is a fence, like libatomic's. */
#include "model.h"

/* It lies in no object, so that reports leave its steps out. */
static void* lock_of(void* object) {
    return (void*)((unsigned long)object | 1UL << 61);
}

void __plait_lock_wide_atomic(void* object) {
    __plait_cell_add(lock_of(object), PLAIT_WAIT_CLEAR, 1, 1, PLAIT_PINS);
}

void __plait_unlock_wide_atomic(void* object) {
    __plait_cell_store(lock_of(object), 0, PLAIT_PINS);
}
