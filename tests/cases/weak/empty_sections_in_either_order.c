// The exchange can read the initial value only if its thread has had the mutex first.
// expect: sc=assertion rc11=assertion
// flags: --no-warmup
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int x, y;

static void *first(void *arg)
{
    atomic_store_explicit(&x, 2, memory_order_relaxed);
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    atomic_store_explicit(&y, 1, memory_order_relaxed);
    return NULL;
}

static void *second(void *arg)
{
    atomic_store_explicit(&y, 2, memory_order_relaxed);
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    assert(atomic_exchange_explicit(&x, 1, memory_order_relaxed) == 2);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, first, NULL);
    pthread_create(&t[1], NULL, second, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
