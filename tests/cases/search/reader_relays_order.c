// The relay writes nothing, but only its section orders the two stores.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int flag;
static volatile int data;

static void* relay(void* arg) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    return arg;
}

static void* late(void* arg) {
    if (atomic_load_explicit(&flag, memory_order_relaxed)) {
        relay(arg);
        data = 2;
    }
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&b, 0, late, 0);
    data = 1;
    pthread_create(&a, 0, relay, 0);
    pthread_join(a, 0);
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    pthread_join(b, 0);
}
