/* Left-right: two copies of the data, so that readers never wait.
 * N is the number of readers; one writer makes two updates. Asserts that no reader
 * sees half an update.
 * -DBUG waits for only one of the two groups of readers.
 * -DSYMMETRIC starts the same threads without storing their handles in an array.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef N
#define N 3
#endif

static struct {
    int low, high;
} copies[2];
static atomic_int readable, group, readers_in[2];

static void *reader(void *unused)
{
    int mine = atomic_load(&group);

    atomic_fetch_add(&readers_in[mine], 1);
    int side = atomic_load(&readable);
    assert(copies[side].low == copies[side].high);
    atomic_fetch_sub(&readers_in[mine], 1);
    return unused;
}

static void wait_for(int readers)
{
    while (atomic_load(&readers_in[readers]) != 0)
        ;
}

static void update(int value)
{
    int side = atomic_load(&readable);
    int old = atomic_load(&group);

    copies[!side].low = copies[!side].high = value;
    atomic_store(&readable, !side);
#ifndef BUG
    wait_for(!old);
#endif
    atomic_store(&group, !old);
    wait_for(old);
    copies[side].low = copies[side].high = value;
}

#ifdef SYMMETRIC
static void run_readers(int n)
{
    pthread_t t;

    pthread_create(&t, NULL, reader, NULL);
    if (n > 1) {
        run_readers(n - 1);
    } else {
        update(1);
        update(2);
    }
    pthread_join(t, NULL);
}
#endif

int main(void)
{
#ifdef SYMMETRIC
    run_readers(N);
#else
    pthread_t t[N];

    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, reader, NULL);
    update(1);
    update(2);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
#endif
    return 0;
}
