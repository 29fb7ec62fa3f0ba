// The head that was trimmed may be another mapping's when the whole is unmapped.
// expect: sc=double-free rc11=double-free
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

int main(void) {
    char* pages = mmap(0, 2 * PAGE, RW, FLAGS, -1, 0);
    munmap(pages, PAGE);
    munmap(pages, 2 * PAGE); // BUG
}
