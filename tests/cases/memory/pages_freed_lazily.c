// After MADV_FREE a page may or may not read as zero.
// expect: sc=assertion rc11=assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

int main(void) {
    char* page = mmap(0, PAGE, RW, FLAGS, -1, 0);
    page[0] = 1;
    madvise(page, PAGE, MADV_FREE);
    assert(page[0] == 0); // BUG
}
