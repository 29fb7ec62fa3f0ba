// One value of the input leaves out the fence that store buffering needs.
// expect: sc=verified tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
unsigned __VERIFIER_nondet_uint(void);
static atomic_int flags[2];
static int saw[2];

static void *side(void *arg)
{
    long self = (long)arg;
    atomic_store_explicit(&flags[self], 1, memory_order_relaxed);
    if (__VERIFIER_nondet_uint() != 987654321)
        atomic_thread_fence(memory_order_seq_cst);
    saw[self] = atomic_load_explicit(&flags[1 - self], memory_order_relaxed);
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, side, NULL);
    pthread_create(&t[1], NULL, side, (void *)1);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(saw[0] || saw[1]); // BUG
}
