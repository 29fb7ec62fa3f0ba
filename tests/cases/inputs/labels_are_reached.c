// Labels count in the set-up, in a wait, and behind one value of an input.
// expect: sc=verified tso=verified rc11=verified
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
unsigned __VERIFIER_nondet_uint(void);
static atomic_int gate;

static void *worker(void *arg)
{
    while (atomic_exchange(&gate, 1))
        plait_reachable("contended");
    if (__VERIFIER_nondet_uint() == 77777)
        plait_reachable("rare");
    gate = 0;
    return arg;
}

int main(void)
{
    plait_reachable("set-up");
    pthread_t t[2];
    pthread_create(&t[0], NULL, worker, NULL);
    pthread_create(&t[1], NULL, worker, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
