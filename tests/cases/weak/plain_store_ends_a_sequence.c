// An acquire that reads the racing plain store learns nothing of the release before it.
// expect: sc=verified rc11=assertion
// flags: --no-races
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int payload;
static int flag;

static void *publisher(void *arg)
{
    atomic_store_explicit(&payload, 7, memory_order_relaxed);
    __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
    return NULL;
}

static void *meddler(void *arg)
{
    if (__atomic_load_n(&flag, __ATOMIC_RELAXED))
        flag = 2;
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, publisher, NULL);
    pthread_create(&t[1], NULL, meddler, NULL);
    if (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) == 2)
        assert(atomic_load_explicit(&payload, memory_order_relaxed) == 7);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
