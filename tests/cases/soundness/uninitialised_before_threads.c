// The block is older than the threads, and the first run writes it before it reads it.
// expect: sc=uninitialized-read tso=uninitialized-read rc11=uninitialized-read
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static void* writer(void* block) {
    atomic_store((atomic_int*)block, 1);
    return 0;
}

static void* reader(void* block) {
    return (void*)(long)(1 + atomic_load((atomic_int*)block));  // BUG
}

int main(void) {
    void* block = malloc(sizeof(atomic_int));
    pthread_t threads[2];
    pthread_create(&threads[0], 0, writer, block);
    pthread_create(&threads[1], 0, reader, block);
    pthread_join(threads[0], 0);
    pthread_join(threads[1], 0);
    free(block);
}
