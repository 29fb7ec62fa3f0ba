/* A function that calls `alloca` keeps a list of heap blocks, which it frees when it returns. */
#include "abi.h"

/* Apart from the block, so that an access just before the block is out of bounds. */
struct link {
    void* older;
    void* block;
};

void* __plait_alloca(void** list, size_t size) {
    void* block = __plait_allocate(size, PLAIT_MALLOC_ALIGNMENT, PLAIT_NOT_FROM_MALLOC);
    if (!block) {
        __plait_violation(PLAIT_CRASH, "alloca overflows the stack");
    }
    struct link* link =
        __plait_allocate(sizeof *link, PLAIT_MALLOC_ALIGNMENT, PLAIT_NOT_FROM_MALLOC);
    link->older = *list;
    link->block = block;
    *list = link;
    return block;
}

void __plait_alloca_release(void** list) {
    struct link* link = *list;
    while (link) {
        struct link* older = link->older;
        __plait_free(link->block, PLAIT_NOT_FROM_MALLOC);
        __plait_free(link, PLAIT_NOT_FROM_MALLOC);
        link = older;
    }
}
