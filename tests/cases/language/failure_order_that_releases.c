// C forbids acq_rel for a failure. Clang takes it for relaxed, so the failure acquires nothing.
// expect: sc=data-race
#include <pthread.h>
#include <stdatomic.h>
static atomic_int flag;
static int data;

static void *writer(void *arg)
{
    data = 1;
    atomic_store_explicit(&flag, 1, memory_order_release);
    return arg;
}

int main(void)
{
    pthread_t t;
    pthread_create(&t, NULL, writer, NULL);
    int zero = 0, seen = 0;
    if (!atomic_compare_exchange_strong_explicit(&flag, &zero, 0, memory_order_acq_rel,
                                                 memory_order_acq_rel))
        seen = data;
    pthread_join(t, NULL);
    return seen;
}
