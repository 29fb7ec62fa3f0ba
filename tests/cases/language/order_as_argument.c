// A memory order that is no constant still decides happens-before.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready;
static int data;

static void publish(memory_order order) {
    atomic_store_explicit(&ready, 1, order);
}

static void* writer(void* unused) {
    data = 1;  // BUG
    publish(memory_order_relaxed);
    return unused;
}

static void reader(void) {
    if (ready) assert(data == 1);  // BUG
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
