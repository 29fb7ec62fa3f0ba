// A round orders all that its threads did before, whether or not the graph shows who meets whom.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_barrier_t barrier;
static atomic_int marks[2], rounds;

static void meet(int me)
{
    int is_late = atomic_fetch_add_explicit(&rounds, 1, memory_order_relaxed);
    atomic_store_explicit(&marks[me], 1, memory_order_relaxed);
    atomic_load_explicit(&marks[1 - me], memory_order_relaxed);
    if (is_late)
        pthread_barrier_wait(&barrier);
    else
        pthread_barrier_wait(&barrier);
    assert(atomic_load_explicit(&marks[1 - me], memory_order_relaxed) == 1);
    atomic_store_explicit(&marks[me], 1, memory_order_relaxed);
}

static void *left(void *arg)
{
    meet(0);
    return NULL;
}

static void *right(void *arg)
{
    meet(1);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&t[0], NULL, left, NULL);
    pthread_create(&t[1], NULL, right, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
