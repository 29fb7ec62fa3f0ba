/* Load balancing on a ring in lockstep, with main as an auditor.
 * N is the number of workers. In each round a worker passes half of its load to the next
 * one and counts what it moved. Main joins the barriers and asserts the totals.
 * -DBUG leaves out the barrier that ends a round.
 */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

#define ROUNDS 4

static pthread_barrier_t barrier;
static int load[N], outbox[N];
static atomic_int moved[ROUNDS];

static void end_round(void)
{
#ifndef BUG
    pthread_barrier_wait(&barrier);
#endif
}

static int sum(const int *cells)
{
    int total = 0;

    for (int i = 0; i < N; i++)
        total += cells[i];
    return total;
}

static void *worker(void *arg)
{
    int me = (int)(intptr_t)arg;

    for (int r = 0; r < ROUNDS; r++) {
        outbox[me] = load[me] / 2;
        load[me] -= outbox[me];
        atomic_fetch_add_explicit(&moved[r], outbox[me], memory_order_relaxed);
        pthread_barrier_wait(&barrier);
        load[me] += outbox[(me + N - 1) % N];
        end_round();
    }
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int i = 0; i < N; i++)
        load[i] = 10 + 90 * (i % 3);
    int before = sum(load);

    pthread_barrier_init(&barrier, NULL, N + 1);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int r = 0; r < ROUNDS; r++) {
        pthread_barrier_wait(&barrier);
        int counted = atomic_load_explicit(&moved[r], memory_order_relaxed);
        assert(counted == sum(outbox));
        end_round();
    }
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    assert(sum(load) == before);
    return 0;
}
