// Most runs discard the page before anything has read what the set-up wrote to it.
// expect: sc=assertion tso=assertion rc11=assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

static atomic_int step;

static void* pass(void* unused) {
    atomic_store(&step, 1);
    atomic_store(&step, 0);
    return 0;
}

int main(void) {
    long* page = mmap(0, PAGE, RW, FLAGS, -1, 0);
    page[9] = 5;
    pthread_t thread;
    pthread_create(&thread, 0, pass, 0);
    if (!atomic_load(&step)) madvise(page, PAGE, MADV_DONTNEED);
    pthread_join(thread, 0);
    assert(page[9] == 0); // BUG
}
