// The store comes before the release fence in the loop, but after that of the lap before. The
// main thread's fence and store are in no loop.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int phase, done;
static int data, reply;

static void* beat(void* unused) {
    data = 1;
    for (int next = 0; !atomic_load_explicit(&done, memory_order_relaxed); next = !next) {
        atomic_store_explicit(&phase, next, memory_order_relaxed);
        atomic_thread_fence(memory_order_seq_cst);
    }
    atomic_thread_fence(memory_order_acquire);
    assert(reply == 1);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, beat, NULL);
    if (atomic_load_explicit(&phase, memory_order_acquire)) {
        assert(data == 1);
    }
    reply = 1;
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&done, 1, memory_order_relaxed);
    pthread_join(thread, NULL);
}
