// Both orders of the sections lead to one state, but only one of them orders the accesses.
// The first run has every branch.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int asked, written;
static volatile int data, visits;

static void* writer(void* arg) {
    data = 1;  // BUG
    pthread_mutex_lock(&mutex);
    visits = 0;
    pthread_mutex_unlock(&mutex);
    while (!atomic_load_explicit(&asked, memory_order_relaxed)) {
    }
    atomic_store_explicit(&written, 1, memory_order_relaxed);
    return arg;
}

static void* follower(void* arg) {
    pthread_mutex_lock(&mutex);
    atomic_store_explicit(&asked, 1, memory_order_relaxed);
    // A long turn, so that the way on which it comes last is the first to arrive.
    for (int i = 0; i < 16; i++) {
        assert(visits++ == i);
    }
    pthread_mutex_unlock(&mutex);
    while (!atomic_load_explicit(&written, memory_order_relaxed)) {
    }
    data = 2;  // BUG
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], 0, writer, 0);
    pthread_create(&threads[1], 0, follower, 0);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], 0);
    }
}
