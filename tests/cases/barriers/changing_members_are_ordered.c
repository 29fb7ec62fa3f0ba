// Three threads meet two at a time, and each round hands x on.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
int x;
atomic_int rounds_over;
pthread_barrier_t barrier;

static void *first(void *p)
{
    x = 1;
    pthread_barrier_wait(&barrier);
    return p;
}

static void *last(void *p)
{
    while (!atomic_load_explicit(&rounds_over, memory_order_relaxed)) {
    }
    pthread_barrier_wait(&barrier);
    assert(x == 2);
    return p;
}

int main(void)
{
    pthread_t a, b;
    pthread_barrier_init(&barrier, 0, 2);
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, last, 0);
    pthread_barrier_wait(&barrier);
    atomic_store_explicit(&rounds_over, 1, memory_order_relaxed);
    x++;
    pthread_barrier_wait(&barrier);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
