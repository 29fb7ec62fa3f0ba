// The loop can end on a failed exchange, which only acquires. The load before it must not stand for that.
// expect: sc=verified rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int x, y;
static int found, late, early;

static void *setter(void *arg)
{
    atomic_store(&x, 1);
    return NULL;
}

static void *retrier(void *arg)
{
    int old = atomic_load(&x);
    while (old != 1 && !atomic_compare_exchange_strong_explicit(&x, &old, 2, memory_order_seq_cst, memory_order_acquire)) {}
    found = old;
    late = atomic_load(&y);
    return NULL;
}

static void *other(void *arg)
{
    atomic_store(&y, 1);
    early = atomic_load(&x);
    return NULL;
}

int main(void)
{
    pthread_t t[3];
    pthread_create(&t[0], NULL, setter, NULL);
    pthread_create(&t[1], NULL, retrier, NULL);
    pthread_create(&t[2], NULL, other, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
    assert(!(found == 1 && !late && !early));
    return 0;
}
