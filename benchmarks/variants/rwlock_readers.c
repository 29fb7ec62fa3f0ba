/* Reader-writer lock on a biased counter, with both sides in use.
 * A writer and two readers make N attempts each. The writer flips a pair of values, and
 * the readers assert that they differ.
 * -DBUG lets a reader look for a writer first and count itself in afterwards.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#ifndef N
#define N 3
#endif

#define BIAS (1 << 20)

static atomic_int units = BIAS;
static int active = 0, standby = 1;

static void give_back(int amount)
{
    atomic_fetch_add_explicit(&units, amount, memory_order_release);
}

static int take(int amount)
{
    if (atomic_fetch_sub_explicit(&units, amount, memory_order_acquire) >= amount)
        return 1;
    give_back(amount);
    return 0;
}

static int read_trylock(void)
{
#ifdef BUG
    if (atomic_load_explicit(&units, memory_order_relaxed) <= 0)
        return 0;
    atomic_fetch_sub_explicit(&units, 1, memory_order_acquire);
    return 1;
#else
    return take(1);
#endif
}

static void *writer(void *arg)
{
    for (int i = 0; i < N; i++) {
        if (take(BIAS)) {
            int previous = active;

            active = standby;
            standby = previous;
            give_back(BIAS);
        }
    }
    return arg;
}

static void *reader(void *arg)
{
    for (int i = 0; i < N; i++) {
        if (read_trylock()) {
            assert(active != standby);
            give_back(1);
        }
    }
    return arg;
}

int main(void)
{
    pthread_t w, r1, r2;

    pthread_create(&w, NULL, writer, NULL);
    pthread_create(&r1, NULL, reader, NULL);
    pthread_create(&r2, NULL, reader, NULL);
    pthread_join(w, NULL);
    pthread_join(r1, NULL);
    pthread_join(r2, NULL);
    int left = atomic_load_explicit(&units, memory_order_relaxed);
    assert(left == BIAS);
    return 0;
}
