/* Sequence lock over traffic statistics, with two writers and one reader.
 * Each makes N attempts. A write counts one packet and its bytes, and the reader asserts
 * that the two agree and never go back.
 * -DBUG lets a read begin while a write is in progress.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#ifndef N
#define N 3
#endif

#define PACKET_SIZE 64

static atomic_uint version; /* odd while a write is in progress */
static atomic_int packets, bytes;

static void add(atomic_int *field, int amount)
{
    int old = atomic_load_explicit(field, memory_order_relaxed);

    atomic_store_explicit(field, old + amount, memory_order_relaxed);
}

static void *writer(void *arg)
{
    for (int i = 0; i < N; i++) {
        unsigned v = atomic_load_explicit(&version, memory_order_relaxed);

        if (v & 1 || !atomic_compare_exchange_strong_explicit(
                         &version, &v, v + 1, memory_order_acquire, memory_order_relaxed))
            continue;
        atomic_thread_fence(memory_order_release);
        add(&packets, 1);
        add(&bytes, PACKET_SIZE);
        atomic_store_explicit(&version, v + 2, memory_order_release);
    }
    return arg;
}

static void *reader(void *arg)
{
    int latest = 0;

    for (int i = 0; i < N; i++) {
        unsigned v = atomic_load_explicit(&version, memory_order_acquire);

#ifndef BUG
        if (v & 1)
            continue;
#endif
        int p = atomic_load_explicit(&packets, memory_order_relaxed);
        int b = atomic_load_explicit(&bytes, memory_order_relaxed);
        atomic_thread_fence(memory_order_acquire);
        if (atomic_load_explicit(&version, memory_order_relaxed) != v)
            continue;
        assert(b == p * PACKET_SIZE && p >= latest);
        latest = p;
    }
    return arg;
}

int main(void)
{
    pthread_t w1, w2, r;

    pthread_create(&w1, NULL, writer, NULL);
    pthread_create(&w2, NULL, writer, NULL);
    pthread_create(&r, NULL, reader, NULL);
    pthread_join(w1, NULL);
    pthread_join(w2, NULL);
    pthread_join(r, NULL);
    return 0;
}
