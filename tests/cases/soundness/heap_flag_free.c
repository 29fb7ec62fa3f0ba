// A release store to a heap block happens before the free that its reader makes.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int* done;

static void* writer(void* arg) {
    atomic_store_explicit(done, 1, memory_order_release);
    return NULL;
}

int main(void) {
    pthread_t t;
    done = calloc(1, 4);
    pthread_create(&t, NULL, writer, 0);
    while (!atomic_load_explicit(done, memory_order_acquire))
        ;
    free(done);
    pthread_join(t, NULL);
    return 0;
}
