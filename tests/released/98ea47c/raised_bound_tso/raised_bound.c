// The bug lies behind a loop that is longer than --unroll, but equally long in every schedule.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static int rounds = 40;
static atomic_int count;
static pthread_barrier_t barrier;

static void *worker(void *arg)
{
    for (int i = 0; i < rounds; i++)
        count++;
    if (pthread_barrier_wait(&barrier))
        count = 0;
    return arg;
}

int main(void)
{
    pthread_t t;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&t, NULL, worker, NULL);
    pthread_barrier_wait(&barrier);
    assert(count != 0);
    pthread_join(t, NULL);
}
