/* Test-and-set lock around two accounts, with uneven threads.
 * One thread makes N attempts to save a coin; the other makes half as many to take all
 * savings back. Asserts that no money is made or lost.
 * -DBUG unlocks after a failed attempt too.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#ifndef N
#define N 3
#endif

static atomic_int locked;
static int checking = N, savings;

static int trylock(void)
{
    return !atomic_exchange_explicit(&locked, 1, memory_order_acquire);
}

static void unlock(void)
{
    atomic_store_explicit(&locked, 0, memory_order_release);
}

static void attempt(void (*transfer)(void))
{
    if (trylock()) {
        transfer();
        assert(checking + savings == N);
        unlock();
    } else {
#ifdef BUG
        unlock();
#endif
    }
}

static void save_one(void)
{
    checking--;
    savings++;
}

static void withdraw_all(void)
{
    checking += savings;
    savings = 0;
}

static void *saver(void *arg)
{
    for (int i = 0; i < N; i++)
        attempt(save_one);
    return arg;
}

static void *spender(void *arg)
{
    for (int i = 0; i < (N + 1) / 2; i++)
        attempt(withdraw_all);
    return arg;
}

int main(void)
{
    pthread_t a, b;

    pthread_create(&a, NULL, saver, NULL);
    pthread_create(&b, NULL, spender, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    assert(checking >= 0 && checking + savings == N);
    return 0;
}
