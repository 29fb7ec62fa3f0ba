// Each wait at a barrier for one thread is a round of its own, and learns nothing of earlier ones.
// Only `pass` orders the accesses, and no branch leads to a schedule in which it does not.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t alone;
static atomic_int flag;
static volatile int data;

static void pass(void) {
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
}

static void* first(void* arg) {
    data = 1;  // BUG
    pass();
    pthread_barrier_wait(&alone);
    pthread_barrier_wait(&alone);
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    return arg;
}

static void* second(void* arg) {
    pass();
    if (atomic_load_explicit(&flag, memory_order_relaxed)) {
        pthread_barrier_wait(&alone);
        (void)data;  // BUG
    }
    return arg;
}

int main(void) {
    void* (*const bodies[])(void*) = {first, second};
    pthread_t threads[2];
    pthread_barrier_init(&alone, 0, 1);
    for (int i = 0; i < 2; i++) {
        pthread_create(&threads[i], 0, bodies[i], 0);
    }
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], 0);
    }
}
