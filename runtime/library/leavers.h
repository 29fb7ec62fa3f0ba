/* In glibc, a thread that a barrier or a condition variable has let go still uses the object on its
 * way out. Destruction waits for such threads, and only so is it safe to free the object at once.
 */
#pragma once

#include "model.h"

static inline void let_leavers_go(void* object) {
    if (__plait_may_end(object)) {
        __plait_cell_store(CELL_OF(object, DESTROYED_CELL), 1, PLAIT_UNFENCED);
    }
}

/* A use after free if the object has ended without having been destroyed. */
static inline void leave(void* object) {
    if (__plait_may_end(object)) {
        __plait_cell_add(CELL_OF(object, DESTROYED_CELL), PLAIT_IF_CLEAR, 1, 0, PLAIT_HOSTED);
    }
}
