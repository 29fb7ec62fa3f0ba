/* In glibc, a thread that a barrier or a condition variable has let go still uses the object on its
 * way out. Destruction waits for such threads, and only so is it safe to free the object at once.
 */
#pragma once

#include "model.h"

static inline void let_leavers_go(void* object) {
    if (__plait_may_end(object)) {
        CELL_ADD(CELL_OF(object, DESTRUCTIONS_CELL), 1, PLAIT_UNFENCED);
    }
}

/* Called before the wait. It tells this life of the object from earlier ones in the same storage.
 */
static inline plait_word count_destructions(void* object) {
    return __plait_may_end(object)
               ? __plait_cell_load(CELL_OF(object, DESTRUCTIONS_CELL), PLAIT_UNFENCED)
               : 0;
}

/* A use after free if the object has ended without having been destroyed since. A count that has
 * grown has a bit that the earlier one lacks. */
static inline void leave(void* object, plait_word earlier) {
    if (__plait_may_end(object)) {
        __plait_cell_add(CELL_OF(object, DESTRUCTIONS_CELL), PLAIT_IF_CLEAR, ~earlier, 0,
                         PLAIT_HOSTED);
    }
}
