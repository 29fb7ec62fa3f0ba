// The allocators.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <alloca.h>
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

static void heap(void) {
    int* numbers = calloc(3, sizeof *numbers);
    assert(numbers[2] == 0);
    numbers[1] = 7;
    numbers = reallocarray(numbers, 100, sizeof *numbers);
    numbers[99] = 1;
    numbers = realloc(numbers, 2 * sizeof *numbers);
    assert(numbers[1] == 7);
    assert(!realloc(numbers, SIZE_MAX) && errno == ENOMEM && numbers[1] == 7);
    assert(!realloc(numbers, 0));
    free(realloc(NULL, 1));
    free(malloc(0));
    free(NULL);
    errno = 0;
    assert(!calloc(SIZE_MAX / 2 + 2, 2) && errno == ENOMEM);
}

static void alignment(void) {
    void* block = NULL;
    assert(posix_memalign(&block, 24, 1) == EINVAL && posix_memalign(&block, 4, 1) == EINVAL);
    assert(posix_memalign(&block, 256, 1) == 0 && (uintptr_t)block % 256 == 0);
    free(block);
    assert((uintptr_t)aligned_alloc(8192, 8192) % 8192 == 0);
    assert((uintptr_t)memalign(64, 3) % 64 == 0 && (uintptr_t)malloc(1) % 16 == 0);
}

static void mappings(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    char* page = mmap(NULL, 10, PROT_READ | PROT_WRITE, flags, -1, 0);
    assert((uintptr_t)page % 4096 == 0 && page[4095] == 0 && munmap(page, 10) == 0);
    assert(mmap(NULL, 0, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED && errno == EINVAL);
}

static void stack(void) {
    int* cells[3];
    for (int i = 0; i < 3; i++) {
        cells[i] = alloca(sizeof(int));
        *cells[i] = i;
    }
    assert(*cells[0] == 0 && *cells[2] == 2);
}

int main(void) {
    heap();
    alignment();
    mappings();
    stack();
}
