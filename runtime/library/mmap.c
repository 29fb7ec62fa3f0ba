/* An anonymous mapping is a heap block whose pages the runtime keeps track of. */
#include "cancellation.h"

#define HUGE_PAGES STAND_IN("Mappings ignore their address hint, and there are no huge pages.")
#define RESIDENT STAND_IN("Every page is resident, and any amount of memory can be locked.")

enum { PROT_KNOWN = 0xf };
enum { MREMAP_MAYMOVE = 1, MREMAP_KNOWN = 7, MS_ASYNC = 1, MS_SYNC = 4, MS_KNOWN = 7 };
enum { MCL_CURRENT_OR_FUTURE = 3, MCL_KNOWN = 7 };

/* A mapping's hidden cells lie before it, apart from those of any lock that the program puts at its
 * start. The length is 0 once a part has been unmapped. */
enum mapping_cell { LENGTH_CELL = -1, IS_PROTECTED_CELL = -2 };

static size_t whole_pages(size_t length) {
    return (length + PLAIT_PAGE_SIZE - 1) & -(size_t)PLAIT_PAGE_SIZE;
}

static _Bool starts_page(const void* address) {
    return (unsigned long)address % PLAIT_PAGE_SIZE == 0;
}

/* Whether the range ends beyond the addresses of a process. */
static _Bool is_out_of_reach(const void* address, size_t length) {
    return ((plait_word)(unsigned long)address + length) >> 47 != 0;
}

static void* map_failed(int error) {
    return (void*)(long)fail_with(error);
}

/* The front end makes this constant. */
_Bool __plait_program_mentions_mremap(void);

/* On x86 a page that can be written can be read. One that can only be run may not be. */
static void protect(void* pages, size_t size, int protection, int flags) {
    enum plait_page_change change = PLAIT_RESERVE;
    if (protection & PLAIT_PROT_WRITE) {
        change = PLAIT_MAKE_WRITABLE;
    } else if (protection & PLAIT_PROT_READ) {
        change = PLAIT_MAKE_READABLE;
    }
    __plait_change_pages(pages, size, (int)change | flags);
    if (__plait_program_mentions_mremap() && change != PLAIT_MAKE_WRITABLE) {
        void* mapping = __plait_mapping_of(pages);
        if (mapping) {
            __plait_cell_store(CELL_OF(mapping, IS_PROTECTED_CELL), 1, PLAIT_UNFENCED);
        }
    }
}

static void* map_anew(size_t size, int protection, int type) {
    enum { FLAGS = PLAIT_ZEROED | PLAIT_NOT_FROM_MALLOC | PLAIT_MAPPING };
    void* mapping = type == PLAIT_MAP_SHARED
                        ? __plait_allocate(size, PLAIT_PAGE_SIZE, FLAGS | PLAIT_SHARED)
                        : __plait_allocate(size, PLAIT_PAGE_SIZE, FLAGS);
    if (!mapping) {
        return map_failed(PLAIT_ENOMEM);
    }
    __plait_cell_store(CELL_OF(mapping, LENGTH_CELL), size, __ATOMIC_RELAXED);
    if (!(protection & PLAIT_PROT_WRITE)) {
        protect(mapping, size, protection, 0);
    }
    return mapping;
}

static void* map_over(void* pages, size_t size, int protection, int type) {
    if (!starts_page(pages)) {
        return map_failed(PLAIT_EINVAL);
    }
    if (!__plait_mapping_of(pages) || __plait_is_shared(pages) != (type == PLAIT_MAP_SHARED)) {
        __plait_refusal(
            "MAP_FIXED is modelled only within an earlier mapping of the same type: "
            "reserve the pages with PROT_NONE first");
    }
    __plait_change_pages(pages, size, PLAIT_DISCARD | PLAIT_REFUSE_IF_UNMAPPED);
    protect(pages, size, protection, PLAIT_REFUSE_IF_UNMAPPED);
    return pages;
}

/* Linux ignores the flags that it does not know. */
HUGE_PAGES void* mmap(void* hint, size_t length, int protection, int flags, int descriptor,
                      long offset) {
    if (offset % PLAIT_PAGE_SIZE != 0) {
        return map_failed(PLAIT_EINVAL);
    }
    if (!(flags & PLAIT_MAP_ANONYMOUS) && descriptor < 0) {
        return map_failed(PLAIT_EBADF);
    }
    if ((flags & (PLAIT_MAP_ANONYMOUS | PLAIT_MAP_32BIT | PLAIT_MAP_GROWSDOWN |
                  PLAIT_MAP_FIXED_NOREPLACE)) != PLAIT_MAP_ANONYMOUS) {
        __plait_refusal(
            "mmap of a file, or with MAP_32BIT, MAP_GROWSDOWN or MAP_FIXED_NOREPLACE, is not "
            "modelled: define mmap in the test");
    }
    int type = flags & PLAIT_MAP_TYPE;
    if (length == 0 || (type != PLAIT_MAP_SHARED && type != PLAIT_MAP_PRIVATE)) {
        return map_failed(PLAIT_EINVAL);
    }
    if (is_out_of_reach(NULL, length) || (flags & PLAIT_MAP_HUGETLB)) {
        return map_failed(PLAIT_ENOMEM);
    }
    return flags & PLAIT_MAP_FIXED ? map_over(hint, whole_pages(length), protection, type)
                                   : map_anew(whole_pages(length), protection, type);
}

void* mmap64(void* hint, size_t length, int protection, int flags, int descriptor, long offset) {
    return mmap(hint, length, protection, flags, descriptor, offset);
}

int munmap(void* pages, size_t length) {
    if (length == 0 || !starts_page(pages) || is_out_of_reach(pages, length)) {
        return fail_with(PLAIT_EINVAL);
    }
    if (__plait_cell_load(CELL_OF(pages, LENGTH_CELL), __ATOMIC_RELAXED) == whole_pages(length)) {
        __plait_free(pages, PLAIT_NOT_FROM_MALLOC);
    } else if (pages) {
        void* mapping = __plait_mapping_of(pages);
        if (!mapping) {
            __plait_violation(PLAIT_INVALID_ACCESS, "munmap of memory that mmap did not give");
        }
        __plait_cell_store(CELL_OF(mapping, LENGTH_CELL), 0, __ATOMIC_RELAXED);
        __plait_change_pages(pages, whole_pages(length), PLAIT_UNMAP);
    }
    return 0;
}

int mprotect(void* pages, size_t length, int protection) {
    if (!starts_page(pages)) {
        return fail_with(PLAIT_EINVAL);
    }
    if (length == 0) {
        return 0;
    }
    if (protection & ~PROT_KNOWN) {
        return fail_with(PLAIT_EINVAL);
    }
    if (!pages || is_out_of_reach(pages, length)) {
        return fail_with(PLAIT_ENOMEM);
    }
    protect(pages, whole_pages(length), protection, 0);
    return 0;
}

STAND_IN("MADV_FREE takes effect on all its pages at once, or never.")
static void free_lazily(void* pages, size_t size) {
    if (!__plait_choose()) {
        __plait_change_pages(pages, size, PLAIT_DISCARD);
    }
}

int madvise(void* pages, size_t length, int advice) {
    _Bool is_hint = (unsigned)advice <= PLAIT_MADV_WILLNEED ||
                    (advice >= PLAIT_MADV_DONTFORK && advice <= PLAIT_MADV_POPULATE_WRITE);
    _Bool discards = advice == PLAIT_MADV_DONTNEED || advice == PLAIT_MADV_DONTNEED_LOCKED;
    if (!starts_page(pages) ||
        !(is_hint || discards || advice == PLAIT_MADV_FREE || advice == PLAIT_MADV_REMOVE)) {
        return fail_with(PLAIT_EINVAL);
    }
    if (is_hint || length == 0) {
        return 0;
    }
    if (!pages || is_out_of_reach(pages, length)) {
        return fail_with(PLAIT_ENOMEM);
    }
    /* Shared pages keep their contents unless they are removed, which private ones cannot be. */
    if (__plait_is_shared(pages) != (advice == PLAIT_MADV_REMOVE)) {
        return discards ? 0 : fail_with(PLAIT_EINVAL);
    }
    if (advice == PLAIT_MADV_FREE) {
        free_lazily(pages, whole_pages(length));
    } else {
        __plait_change_pages(pages, whole_pages(length), PLAIT_DISCARD);
    }
    return 0;
}

/* glibc does not pass POSIX_MADV_DONTNEED on, since that must keep the contents. */
int posix_madvise(void* pages, size_t length, int advice) {
    if (advice == PLAIT_MADV_DONTNEED) {
        return 0;
    }
    int saved = __plait_errno;
    int error = madvise(pages, length, advice) == 0 ? 0 : __plait_errno;
    __plait_errno = saved;
    return error;
}

STAND_IN("A mapping that grows always moves.")
void* mremap(void* pages, size_t old_length, size_t new_length, int flags, ...) {
    size_t old_size = whole_pages(old_length);
    size_t new_size = whole_pages(new_length);
    if ((flags & ~MREMAP_KNOWN) || !starts_page(pages) || new_size == 0) {
        return map_failed(PLAIT_EINVAL);
    }
    void* mapping = __plait_mapping_of(pages);
    if (!mapping) {
        return map_failed(PLAIT_EFAULT);
    }
    if (flags > MREMAP_MAYMOVE || old_size == 0 ||
        (new_size > old_size &&
         (__plait_is_shared(pages) ||
          __plait_cell_load(CELL_OF(mapping, IS_PROTECTED_CELL), PLAIT_UNFENCED)))) {
        __plait_refusal(
            "mremap is modelled only for shrinking, and for growing private writable pages with "
            "MREMAP_MAYMOVE: define mremap in the test");
    }
    if (new_size <= old_size) {
        if (new_size < old_size) {
            munmap((char*)pages + new_size, old_size - new_size);
        }
        return pages;
    }
    void* moved =
        flags ? map_anew(new_size, PLAIT_PROT_WRITE, PLAIT_MAP_PRIVATE) : map_failed(PLAIT_ENOMEM);
    if ((long)moved != -1) {
        __builtin_memcpy(moved, pages, old_size);
        munmap(pages, old_size);
    }
    return moved;
}

RESIDENT int mincore(void* pages, size_t length, unsigned char* residency) {
    if (!starts_page(pages)) {
        return fail_with(PLAIT_EINVAL);
    }
    if (!pages) {
        return fail_with(PLAIT_ENOMEM);
    }
    __builtin_memset(residency, 1, whole_pages(length) / PLAIT_PAGE_SIZE);
    return 0;
}

RESIDENT int msync(void* pages, size_t length, int flags) {
    cancellation_point();
    if (!starts_page(pages) || (flags & ~MS_KNOWN) || ((flags & MS_ASYNC) && (flags & MS_SYNC))) {
        return fail_with(PLAIT_EINVAL);
    }
    return !pages && length != 0 ? fail_with(PLAIT_ENOMEM) : 0;
}

RESIDENT int mlock(const void* memory, size_t length) {
    return !memory && length != 0 ? fail_with(PLAIT_ENOMEM) : 0;
}

int munlock(const void* memory, size_t length) {
    return mlock(memory, length);
}

RESIDENT int mlockall(int flags) {
    return (flags & ~MCL_KNOWN) || !(flags & MCL_CURRENT_OR_FUTURE) ? fail_with(PLAIT_EINVAL) : 0;
}

int munlockall(void) {
    return 0;
}
