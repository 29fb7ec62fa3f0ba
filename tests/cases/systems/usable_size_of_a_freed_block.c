// Asking for a block's size uses the block.
// expect: sc=use-after-free|double-free rc11=use-after-free|double-free
#define _GNU_SOURCE
#include <assert.h>
#include <malloc.h>
#include <pthread.h>

static void* release(void* block) {
    free(block);
    return 0;
}

int main(void) {
    void* block = malloc(8);
    pthread_t thread;
    pthread_create(&thread, 0, release, block);
    malloc_usable_size(block); // BUG
    pthread_join(thread, 0);
}
