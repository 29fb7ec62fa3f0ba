// A release fence after a relaxed load acquires nothing.
// Only `pass` orders the accesses, and no branch leads to a schedule in which it does not.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static atomic_int flag;
static volatile int data;

static void pass(void) {
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
}

static void* first(void* arg) {
    data = 1;  // BUG
    pass();
    atomic_store_explicit(&flag, 1, memory_order_release);
    return arg;
}

static void* second(void* arg) {
    pass();
    if (atomic_load_explicit(&flag, memory_order_relaxed)) {
        atomic_thread_fence(memory_order_release);
        (void)data;  // BUG
    }
    return arg;
}

int main(void) {
    void* (*const bodies[])(void*) = {first, second};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        pthread_create(&threads[i], 0, bodies[i], 0);
    }
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], 0);
    }
}
