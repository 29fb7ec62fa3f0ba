// Each poll adds two stores to the lock, all of which the other thread could still read.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int lock, mail, payload;

static void take(void)
{
    while (atomic_load_explicit(&lock, memory_order_relaxed) || atomic_exchange_explicit(&lock, 1, memory_order_acquire)) {}
}

static void give(void)
{
    atomic_store_explicit(&lock, 0, memory_order_release);
}

static void *poller(void *arg)
{
    for (;;) {
        take();
        int has_mail = atomic_load_explicit(&mail, memory_order_acquire);
        give();
        if (has_mail)
            break;
    }
    assert(atomic_load_explicit(&payload, memory_order_relaxed) == 7);
    return NULL;
}

static void *sender(void *arg)
{
    atomic_store_explicit(&payload, 7, memory_order_relaxed);
    take();
    give();
    atomic_store_explicit(&mail, 1, memory_order_release);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, poller, NULL);
    pthread_create(&t[1], NULL, sender, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
