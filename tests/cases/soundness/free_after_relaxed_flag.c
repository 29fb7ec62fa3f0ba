// The write always comes before the free, but does not happen before it.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int done;

static void* writer(void* arg) {
    *(int*)arg = 1;
    atomic_store_explicit(&done, 1, memory_order_relaxed);
    return NULL;
}

int main(void) {
    pthread_t thread;
    int* block = malloc(sizeof *block);
    pthread_create(&thread, NULL, writer, block);
    while (!atomic_load_explicit(&done, memory_order_relaxed)) {
    }
    free(block);
    pthread_join(thread, NULL);
    return 0;
}
