// Only a store between the two calls of mprotect faults.
// expect: sc=invalid-access tso=invalid-access rc11=invalid-access
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

static char* pages;

static void* seal(void* unused) {
    mprotect(pages + PAGE, PAGE, PROT_READ);
    mprotect(pages + PAGE, PAGE, RW);
    return 0;
}

int main(void) {
    pages = mmap(0, 2 * PAGE, RW, FLAGS, -1, 0);
    pthread_t thread;
    pthread_create(&thread, 0, seal, 0);
    for (int i = 0; i < 40; i++) pages[i] = pages[PAGE];
    __builtin_memset(pages + PAGE - 4, 1, 8); // BUG
    pthread_join(thread, 0);
}
