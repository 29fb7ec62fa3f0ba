// `data` races, since the relay has no fence. The two fences must not synchronise through the count
// of readings that stands for the clock.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

static int data;
static atomic_int sent, relayed;

static void* send(void* unused) {
    data = 1;
    atomic_thread_fence(memory_order_release);
    time(NULL);
    atomic_store_explicit(&sent, 1, memory_order_relaxed);
    return unused;
}

static void* relay(void* unused) {
    if (atomic_load_explicit(&sent, memory_order_relaxed)) {
        atomic_store_explicit(&relayed, 1, memory_order_relaxed);
    }
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, send, NULL);
    pthread_create(&threads[1], NULL, relay, NULL);
    if (atomic_load_explicit(&relayed, memory_order_relaxed)) {
        time(NULL);
        atomic_thread_fence(memory_order_acquire);
        data = 2;
    }
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
