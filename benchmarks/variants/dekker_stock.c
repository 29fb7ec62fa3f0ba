/* Dekker's mutual exclusion around a stock level, with uneven threads.
 * One thread adds 2 in each of N critical sections; the other takes 3 in each of
 * (N + 1) / 2. Asserts the final level.
 * -DBUG looks at the other's flag only once, and then trusts the turn.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

static atomic_int wants[2], turn;
static int stock;

static const int rounds[2] = {N, (N + 1) / 2};
static const int change[2] = {2, -3};

static void enter(int me)
{
    atomic_store(&wants[me], 1);
    while (atomic_load(&wants[1 - me])) {
        if (atomic_load(&turn) != me) {
            atomic_store(&wants[me], 0);
            while (atomic_load(&turn) != me)
                ;
            atomic_store(&wants[me], 1);
        }
#ifdef BUG
        break;
#endif
    }
}

static void leave(int me)
{
    atomic_store(&turn, 1 - me);
    atomic_store(&wants[me], 0);
}

static void *worker(void *arg)
{
    int me = (int)(intptr_t)arg;

    for (int i = 0; i < rounds[me]; i++) {
        enter(me);
        stock += change[me];
        leave(me);
    }
    return NULL;
}

int main(void)
{
    pthread_t a, b;

    pthread_create(&a, NULL, worker, (void *)0);
    pthread_create(&b, NULL, worker, (void *)1);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    assert(stock == rounds[0] * change[0] + rounds[1] * change[1]);
    return 0;
}
