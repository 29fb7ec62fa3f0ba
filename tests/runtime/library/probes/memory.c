#include "probe.h"

#include <malloc.h>
#include <strings.h>
#include <sys/mman.h>

/* -1 for no block, and otherwise 0 if it is aligned. */
static long misalignment(void* block, size_t alignment) {
    return block ? (long)((uintptr_t)block % alignment) : -1;
}

static void heap(void) {
    EACH(size_t, size, 0, 1, SIZE_MAX / 2 + 1, SIZE_MAX) {
        SHOW(misalignment(malloc(size), 16));
        SHOW(misalignment(calloc(size, 2), 16));
        SHOW(misalignment(realloc(NULL, size), 16));
        SHOW(misalignment(realloc(malloc(1), size), 16));
        SHOW(misalignment(reallocarray(malloc(1), size, 2), 16));
        SHOW(misalignment(aligned_alloc(64, size), 64));
        SHOW(misalignment(valloc(size), 4096));
    }
    void* block;
    EACH(size_t, alignment, 0, 1, 4, 8, 24, 32, 100, SIZE_MAX) {
        SHOW(misalignment(memalign(alignment, 1), alignment == 100 ? 128 : 16));
        SHOW(posix_memalign(&block, alignment, 1));
    }
    SHOW(posix_memalign(&block, 64, SIZE_MAX));
    SHOW(free(block), free(NULL), 0);
}

static void mappings(void) {
    int access = PROT_READ | PROT_WRITE;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    EACH_INT(type, 0, MAP_SHARED, MAP_PRIVATE, MAP_SHARED | MAP_PRIVATE, 4,
             MAP_PRIVATE | MAP_NORESERVE | MAP_POPULATE | MAP_STACK) {
        SHOW(mmap(NULL, 1, access, MAP_ANONYMOUS | type, -1, 0) == MAP_FAILED);
    }
    SHOW(mmap(NULL, 0, access, flags, -1, 0) == MAP_FAILED);
    SHOW(mmap(NULL, SIZE_MAX, access, flags, -1, 0) == MAP_FAILED);
    SHOW(mmap(NULL, SIZE_MAX / 2, access, flags, -1, 0) == MAP_FAILED);
    SHOW(mmap(NULL, 1, access, flags, -1, 1) == MAP_FAILED);
    char* page = mmap64(NULL, 1, access, flags, 0, 4096);
    SHOW(page[4095]);
    SHOW(madvise(page, 1, MADV_WILLNEED));
    SHOW(madvise(page + 1, 1, MADV_NORMAL));
    SHOW(munmap(page, 0));
    SHOW(munmap(page + 1, 1));
    SHOW(munmap(page, 4096));
}

static char buffer[9];

#define SHOW_WRITE(call)              \
    do {                              \
        strcpy(buffer, "abcdefgh");   \
        SHOW(call);                   \
        for (int i = 0; i < 8; i++) { \
            printf(" %d", buffer[i]); \
        }                             \
        puts("");                     \
    } while (0)

static long offset(const void* found) {
    return found ? (const char*)found - buffer : -1;
}

static int sign(int order) {
    return (order > 0) - (order < 0);
}

static void bytes(size_t size) {
    SHOW_WRITE(offset(memcpy(buffer, "wxyz", size)));
    SHOW_WRITE(offset(mempcpy(buffer, "wxyz", size)));
    SHOW_WRITE(offset(memccpy(buffer, "wxyz", 'y' + 256, size)));
    SHOW_WRITE(offset(memmove(buffer + 1, buffer, size)));
    SHOW_WRITE(offset(memset(buffer, 0x1ff, size)));
    SHOW_WRITE((bcopy(buffer + 1, buffer, size), 0));
    SHOW_WRITE((bzero(buffer, size), 0));
    SHOW_WRITE((explicit_bzero(buffer, size), 0));
    SHOW_WRITE(offset(strncpy(buffer, "xy", size)));
    SHOW_WRITE(offset(stpncpy(buffer, "xy", size)));
    strcpy(buffer, "abab");
    SHOW(offset(memchr(buffer, 'b' + 256, size)));
    SHOW(offset(memrchr(buffer, 'b', size)));
    SHOW(offset(memmem(buffer, size, "ba", 2)));
    SHOW(offset(memmem(buffer, size, "", 0)));
    SHOW(sign(memcmp(buffer, "ab\377b", size)));
    SHOW(bcmp(buffer, "abba", size) != 0);
}

int main(void) {
    heap();
    mappings();
    EACH_INT(size, 0, 2, 4) {
        bytes(size);
    }
    end_probe();
}
