// A reader looks at a page that the other thread may have unmapped.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

static char* pages;

static void* trim(void* unused) {
    munmap(pages + PAGE, PAGE);
    return 0;
}

int main(void) {
    pages = mmap(0, 3 * PAGE, RW, FLAGS, -1, 0);
    pthread_t thread;
    pthread_create(&thread, 0, trim, 0);
    pages[PAGE - 1] = pages[2 * PAGE] = 1;
    int seen = pages[2 * PAGE - 1]; // BUG
    pthread_join(thread, 0);
    return seen;
}
