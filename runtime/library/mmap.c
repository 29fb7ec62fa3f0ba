/* An anonymous mapping is a heap block, whose hidden cell holds its length. */
#include "model.h"

/* The flags that change nothing that a program can see. */
enum { HINTS = PLAIT_MAP_LOCKED | PLAIT_MAP_NORESERVE | PLAIT_MAP_POPULATE | PLAIT_MAP_STACK };

static size_t whole_pages(size_t length) {
    return (length + PLAIT_PAGE_SIZE - 1) & -(size_t)PLAIT_PAGE_SIZE;
}

/* Apart from the cell of any lock that the program puts at the start of the mapping. */
static void* length_cell(void* mapping) {
    return (char*)mapping - 1;
}

static void* map_failed(int error) {
    return (void*)(long)fail_with(error);
}

void* mmap(void* hint, size_t length, int protection, int flags, int descriptor, long offset) {
    (void)hint;
    (void)descriptor;
    if (offset % PLAIT_PAGE_SIZE != 0) {
        return map_failed(PLAIT_EINVAL);
    }
    if ((flags & ~(PLAIT_MAP_TYPE | HINTS)) != PLAIT_MAP_ANONYMOUS ||
        (protection & PLAIT_PROT_READ_WRITE) != PLAIT_PROT_READ_WRITE) {
        __plait_refusal(
            "mmap is modelled only for ordinary pages of anonymous, readable and writable memory "
            "at an address of its own choice: define mmap in the test");
    }
    int type = flags & PLAIT_MAP_TYPE;
    if (length == 0 || (type != PLAIT_MAP_SHARED && type != PLAIT_MAP_PRIVATE)) {
        return map_failed(PLAIT_EINVAL);
    }
    size_t size = whole_pages(length);
    void* mapping =
        size ? __plait_allocate(size, PLAIT_PAGE_SIZE, PLAIT_ZEROED | PLAIT_NOT_FROM_MALLOC) : NULL;
    if (!mapping) {
        return map_failed(PLAIT_ENOMEM);
    }
    __plait_cell_store(length_cell(mapping), size, __ATOMIC_RELAXED);
    return mapping;
}

void* mmap64(void* hint, size_t length, int protection, int flags, int descriptor, long offset) {
    return mmap(hint, length, protection, flags, descriptor, offset);
}

int munmap(void* mapping, size_t length) {
    if (length == 0 || (unsigned long)mapping % PLAIT_PAGE_SIZE != 0) {
        return fail_with(PLAIT_EINVAL);
    }
    if (__plait_cell_load(length_cell(mapping), __ATOMIC_RELAXED) != whole_pages(length)) {
        __plait_refusal("munmap of part of a mapping is not modelled: unmap all of it at once");
    }
    __plait_free(mapping, PLAIT_NOT_FROM_MALLOC);
    return 0;
}

int madvise(void* memory, size_t length, int advice) {
    (void)length;
    if ((unsigned)advice > PLAIT_MADV_WILLNEED && advice != PLAIT_MADV_HUGEPAGE &&
        advice != PLAIT_MADV_NOHUGEPAGE) {
        __plait_refusal("madvise is modelled only for hints: define madvise in the test");
    }
    return (unsigned long)memory % PLAIT_PAGE_SIZE == 0 ? 0 : fail_with(PLAIT_EINVAL);
}
