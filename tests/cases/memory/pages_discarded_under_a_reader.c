// Discarding a page writes it, and a relaxed flag does not order that after the read.
// expect: sc=data-race tso=data-race
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

static char* pages;
static atomic_int done;

static void* purge(void* unused) {
    if (atomic_load_explicit(&done, memory_order_relaxed))
        madvise(pages, 256 * PAGE, MADV_DONTNEED); // BUG
    return 0;
}

int main(void) {
    pages = mmap(0, 256 * PAGE, RW, FLAGS, -1, 0);
    pthread_t thread;
    pthread_create(&thread, 0, purge, 0);
    int seen = pages[100 * PAGE + 5]; // BUG
    atomic_store_explicit(&done, 1, memory_order_relaxed);
    pthread_join(thread, 0);
    return seen;
}
