// Under --keep-going, two races come before the assertion.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static int x, y;
static atomic_int done;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *worker(void *arg)
{
    x = 1;
    y = 1;
    pthread_mutex_lock(&lock);
    done = 1;
    pthread_mutex_unlock(&lock);
    return arg;
}

int main(void)
{
    pthread_t t;
    pthread_create(&t, NULL, worker, NULL);
    x = 2;
    y = 2;
    pthread_mutex_lock(&lock);
    assert(!done);
    pthread_mutex_unlock(&lock);
    pthread_join(t, NULL);
}
