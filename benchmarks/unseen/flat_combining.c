/* Flat combining: whoever gets the lock carries out the requests of all.
 * N is the number of threads; each adds another amount. Asserts the total, and that each
 * answer includes the thread's own amount.
 * -DBUG marks a request as served before it has its answer.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef N
#define N 3
#endif

static struct request {
    atomic_int is_pending;
    int amount, answer;
} requests[N];
static atomic_int is_locked;
static int total;

static void combine(void)
{
    for (int i = 0; i < N; i++) {
        if (!atomic_load(&requests[i].is_pending))
            continue;
#ifdef BUG
        atomic_store(&requests[i].is_pending, 0);
#endif
        total += requests[i].amount;
        requests[i].answer = total;
        atomic_store(&requests[i].is_pending, 0);
    }
}

static void *worker(void *arg)
{
    struct request *mine = arg;

    atomic_store(&mine->is_pending, 1);
    while (atomic_load(&mine->is_pending) && atomic_load(&is_locked))
        ;
    if (atomic_load(&mine->is_pending)) {
        while (atomic_exchange(&is_locked, 1))
            ;
        combine();
        atomic_store(&is_locked, 0);
    }
    assert(mine->answer >= mine->amount);
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int i = 0; i < N; i++) {
        requests[i].amount = i + 1;
        pthread_create(&t[i], NULL, worker, &requests[i]);
    }
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    assert(total == N * (N + 1) / 2);
    return 0;
}
