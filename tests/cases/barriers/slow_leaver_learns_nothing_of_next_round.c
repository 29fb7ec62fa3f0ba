// Without static rounds, a thread that is slow to leave must not learn of arrivals at the next round.
// Only the mutex can order x: the write comes after the first round, and the read before the second.
// flags: --no-sbr
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>
int x;
atomic_int written;
pthread_barrier_t barrier;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void touch(void)
{
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
}

static void *fast(void *p)
{
    pthread_barrier_wait(&barrier);
    x = 1;
    touch();
    atomic_store_explicit(&written, 1, memory_order_relaxed);
    pthread_barrier_wait(&barrier);
    return p;
}

static void *slow(void *p)
{
    pthread_barrier_wait(&barrier);
    touch();
    int seen = atomic_load_explicit(&written, memory_order_relaxed) ? x : 0;
    pthread_barrier_wait(&barrier);
    return (char *)p + seen;
}

int main(void)
{
    pthread_t a, b;
    pthread_barrier_init(&barrier, 0, 2);
    pthread_create(&a, 0, fast, 0);
    pthread_create(&b, 0, slow, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
