// Jumps back over, into and out of blocks whose locals are in memory.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static atomic_int x;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add(int *to)
{
    pthread_mutex_lock(&lock);
    *to += x++;
    pthread_mutex_unlock(&lock);
}

static void *worker(void *arg)
{
    int rounds = 0;
again:;
    int total = 0;
    add(&total);
    switch (total) {
        int inner;
    case 0:
        inner = 1;
        add(&inner);
        break;
    case 1: {
        int other = 2;
        add(&other);
        goto out;
    }
    default:
        goto inside;
    }
    {
        int late;
    inside:
        late = 3;
        add(&late);
    }
    if (++rounds < 2)
        goto again;
out:
    return arg;
}

int main(void)
{
    pthread_t t;
    pthread_create(&t, NULL, worker, NULL);
    worker(NULL);
    pthread_join(t, NULL);
    assert(x >= 4);
}
