// Both orders of the sections lead to one state, but only one of them orders the accesses.
// expect: sc=data-race tso=data-race
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int written;
static volatile int data;

static void* writer(void* arg) {
    data = 1;  // BUG
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    atomic_store_explicit(&written, 1, memory_order_relaxed);
    return arg;
}

static void* reader(void* arg) {
    for (int i = 0; i < 8; i++) {
        atomic_load_explicit(&written, memory_order_relaxed);
    }
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    while (!atomic_load_explicit(&written, memory_order_relaxed)) {
    }
    return data ? arg : 0;  // BUG
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], 0, writer, 0);
    pthread_create(&threads[1], 0, reader, 0);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], 0);
    }
}
