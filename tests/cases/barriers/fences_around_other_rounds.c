// Fences around waits in different rounds order nothing.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>
int x;
atomic_int over;
pthread_barrier_t barrier;

static void *writer(void *p)
{
    x = 1;
    atomic_thread_fence(memory_order_release);
    pthread_barrier_wait(&barrier);
    return p;
}

// It could pass the write on with a release, and does not.
static void *partner(void *p)
{
    pthread_barrier_wait(&barrier);
    atomic_store_explicit(&over, 1, memory_order_relaxed);
    return p;
}

static void *reader(void *p)
{
    while (!atomic_load_explicit(&over, memory_order_relaxed)) {
    }
    pthread_barrier_wait(&barrier);
    atomic_thread_fence(memory_order_acquire);
    return (char *)p + x;
}

int main(void)
{
    pthread_t t[4];
    pthread_barrier_init(&barrier, 0, 2);
    pthread_create(&t[0], 0, writer, 0);
    pthread_create(&t[1], 0, partner, 0);
    pthread_create(&t[2], 0, reader, 0);
    pthread_create(&t[3], 0, reader, 0);
    for (int i = 0; i < 4; i++)
        pthread_join(t[i], 0);
}
