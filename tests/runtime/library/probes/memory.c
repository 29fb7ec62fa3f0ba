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

static void pages(int type) {
    enum { PAGE = 4096, ACCESS = PROT_READ | PROT_WRITE };
    char* pages = mmap(NULL, 4 * PAGE, PROT_NONE, type | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    SHOW(mprotect(pages + 1, PAGE, ACCESS));
    SHOW(mprotect(pages, PAGE, 0x40));
    SHOW(mprotect(pages, 0, 0x40));
    SHOW(mprotect(NULL, PAGE, ACCESS));
    SHOW(mprotect(pages, 3 * PAGE + 1, PROT_WRITE));
    EACH_INT(advice, MADV_DONTNEED, MADV_REMOVE, MADV_DONTDUMP, MADV_DONTFORK, 5, 99, -1) {
        pages[0] = pages[PAGE - 1] = pages[PAGE] = 1;
        SHOW(madvise(pages, 0, advice));
        SHOW(posix_madvise(pages + 1, 1, advice));
        SHOW(madvise(pages, 1, advice));
        printf("%d %d %d\n", pages[0], pages[PAGE - 1], pages[PAGE]);
    }
    SHOW(madvise(pages + 3 * PAGE, PAGE, MADV_FREE));
    SHOW(madvise(NULL, PAGE, MADV_DONTNEED));
    SHOW(mmap(pages + 1, PAGE, ACCESS, type | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
    SHOW(mmap(pages + PAGE, 1, ACCESS, type | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == pages + PAGE);
    printf("%d %d\n", pages[0], pages[PAGE]);
    unsigned char resident[2] = {0, 6};
    SHOW(mincore(pages + 1, 1, resident));
    SHOW(mincore(pages, 1, resident));
    printf("%d %d\n", resident[0] & 1, resident[1]);
    EACH_INT(flags, 0, MS_SYNC, MS_SYNC | MS_ASYNC, 8) {
        SHOW(msync(pages, PAGE, flags));
    }
    SHOW(mlock(pages + 1, 1));
    SHOW(munlock(pages + 1, 1));
    SHOW(mlock(NULL, 1));
    SHOW(munmap(pages + 2 * PAGE, 1));
    SHOW(munmap(pages, 2 * PAGE));
    SHOW(pages[3 * PAGE + 1]);
}

static void remapping(void) {
    enum { PAGE = 4096 };
    char* pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pages[9] = pages[PAGE] = 3;
    SHOW(mremap(pages + 1, PAGE, PAGE, 0));
    SHOW(mremap(pages, PAGE, 0, 0));
    SHOW(mremap(pages, PAGE, PAGE, 8));
    SHOW(mremap(NULL, PAGE, PAGE, 0));
    SHOW(mremap(pages, PAGE, 2 * PAGE, 0));
    SHOW(mremap(pages, 2 * PAGE, 1, 0) == pages);
    pages = mremap(pages, PAGE, 3 * PAGE, MREMAP_MAYMOVE);
    printf("%d %d\n", pages[9], pages[PAGE]);
    SHOW(munmap(NULL, PAGE));
    SHOW(munmap(pages, SIZE_MAX / 2));
    SHOW(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, -1, 0));
    SHOW(mlockall(0));
    SHOW(mlockall(8 | MCL_CURRENT));
    SHOW(munlockall());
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
    pages(MAP_PRIVATE);
    pages(MAP_SHARED);
    remapping();
    EACH_INT(size, 0, 2, 4) {
        bytes(size);
    }
    end_probe();
}
