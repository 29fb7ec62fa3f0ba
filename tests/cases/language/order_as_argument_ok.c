// A memory order that is no constant still decides happens-before.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready;
static int data;

static void publish(memory_order order) {
    atomic_store_explicit(&ready, 1, order);
}

static void* writer(void* unused) {
    data = 1;
    publish(memory_order_release);
    return unused;
}

static void reader(void) {
    if (ready) assert(data == 1);
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
