// The flag is set before the pages are committed.
// expect: sc=invalid-access tso=invalid-access rc11=invalid-access
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

static char* pages;
static atomic_int committed;

static void* use(void* unused) {
    return atomic_load(&committed) ? (void*)(long)pages[PAGE] : 0; // BUG
}

int main(void) {
    pages = mmap(0, 2 * PAGE, PROT_NONE, FLAGS, -1, 0);
    pthread_t thread;
    pthread_create(&thread, 0, use, 0);
    atomic_store(&committed, 1);
    mprotect(pages, 2 * PAGE, RW);
    pthread_join(thread, 0);
}
