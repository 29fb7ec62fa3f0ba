// The failing run starts the inner threads in another order than the one that numbered them.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t go = PTHREAD_COND_INITIALIZER;
static atomic_int finished, first_started;
static int asleep, winner;

static void *inner(void *arg)
{
    pthread_mutex_lock(&lock);
    if (++asleep == 2)
        pthread_cond_signal(&go);
    else
        pthread_cond_wait(&go, &lock);
    winner = (intptr_t)arg;
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void *outer(void *arg)
{
    pthread_t t;
    if (arg == (void *)1)
        first_started = finished;
    pthread_create(&t, NULL, inner, arg);
    finished = 1;
    pthread_join(t, NULL);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    for (intptr_t i = 0; i < 2; i++)
        pthread_create(&t[i], NULL, outer, (void *)(i + 1));
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(!first_started || winner != 1);
}
