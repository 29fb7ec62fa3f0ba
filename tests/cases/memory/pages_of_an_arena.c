// Threads commit, use, discard and trim their own parts of a huge reservation.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

static const long part = 1L << 34;
static char* arena;

static void* work(void* argument) {
    char* own = argument;
    // Allowing what is allowed already races with nothing.
    assert(mprotect(arena, PAGE, RW) == 0 && arena[0] == 7);
    assert(mmap(own, 3 * PAGE, RW, FLAGS | MAP_FIXED, -1, 0) == own);
    own[0] = own[PAGE] = own[2 * PAGE] = 1;
    assert(munmap(own + PAGE, PAGE) == 0);
    assert(madvise(own, PAGE, MADV_DONTNEED) == 0);
    assert(mprotect(own + 2 * PAGE, PAGE, PROT_READ) == 0);
    assert(own[0] == 0 && own[2 * PAGE] == 1);
    assert(munmap(own + 3 * PAGE, part - 3 * PAGE) == 0);
    return 0;
}

int main(void) {
    arena = mmap(0, 3 * part, PROT_NONE, FLAGS | MAP_NORESERVE, -1, 0);
    assert(mprotect(arena, PAGE, RW) == 0);
    arena[0] = 7;
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, work, arena + (i + 1) * part);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
    assert(arena[part + 2 * PAGE] == 1);
}
