/* Ticket lock around a ledger, with uneven threads.
 * N is the number of threads; each pays in 1, 2 or 3, and every fourth comes back to pay
 * again. Asserts that they are served in ticket order, and the final balance.
 * -DBUG draws a ticket with a load and a store.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

static atomic_uint next_ticket, now_serving;
static unsigned payments, balance;

static unsigned acquire(void)
{
#ifdef BUG
    unsigned ticket = atomic_load_explicit(&next_ticket, memory_order_relaxed);
    atomic_store_explicit(&next_ticket, ticket + 1, memory_order_relaxed);
#else
    unsigned ticket = atomic_fetch_add_explicit(&next_ticket, 1, memory_order_relaxed);
#endif

    while (atomic_load_explicit(&now_serving, memory_order_acquire) != ticket)
        ;
    return ticket;
}

static int visits(int id)
{
    return id % 4 == 0 ? 2 : 1;
}

static unsigned amount(int id)
{
    return 1 + id % 3;
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    for (int i = 0; i < visits(id); i++) {
        unsigned ticket = acquire();

        assert(payments == ticket);
        payments++;
        balance += amount(id);
        atomic_store_explicit(&now_serving, ticket + 1, memory_order_release);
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

    unsigned expected = 0;
    for (int i = 0; i < N; i++)
        expected += visits(i) * amount(i);
    assert(balance == expected);
    return 0;
}
