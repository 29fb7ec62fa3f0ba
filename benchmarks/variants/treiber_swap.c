/* Treiber's stack, where threads both push and pop; no node is pushed twice.
 * N is the number of threads; each pushes a job, and two of three then pop one. Asserts
 * that such a pop finds a job, and that every job is done exactly once.
 * -DBUG pops with a store instead of a compare-and-swap.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

struct job {
    int times_done;
    struct job *next;
};

static _Atomic(struct job *) top;
static struct job jobs[N];

static void push(struct job *job)
{
    struct job *old = atomic_load_explicit(&top, memory_order_relaxed);

    do {
        job->next = old;
    } while (!atomic_compare_exchange_strong_explicit(
        &top, &old, job, memory_order_release, memory_order_relaxed));
}

static struct job *pop(void)
{
    struct job *old = atomic_load_explicit(&top, memory_order_acquire);

#ifdef BUG
    if (old)
        atomic_store_explicit(&top, old->next, memory_order_release);
#else
    while (old && !atomic_compare_exchange_strong_explicit(
                      &top, &old, old->next, memory_order_acquire, memory_order_acquire))
        ;
#endif
    return old;
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    push(&jobs[id]);
    if (id % 3 != 2) {
        struct job *job = pop();

        assert(job);
        job->times_done++;
    }
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    for (struct job *job = pop(); job; job = pop())
        job->times_done++;
    for (int i = 0; i < N; i++)
        assert(jobs[i].times_done == 1);
    return 0;
}
