// A third thread's store of the same value takes the release off the flag.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int flag;
static volatile int data;

static void* writer(void* arg) {
    data = 1;  // BUG
    atomic_store_explicit(&flag, 1, memory_order_release);
    return arg;
}

static void* reader(void* arg) {
    while (!atomic_load_explicit(&flag, memory_order_acquire)) {
    }
    return data ? arg : 0;  // BUG
}

static void* repeater(void* arg) {
    while (!atomic_load_explicit(&flag, memory_order_relaxed)) {
    }
    for (int i = 0; i < 8; i++) {
        atomic_load_explicit(&flag, memory_order_relaxed);
    }
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    return arg;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], 0, writer, 0);
    pthread_create(&threads[1], 0, reader, 0);
    pthread_create(&threads[2], 0, repeater, 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], 0);
    }
}
