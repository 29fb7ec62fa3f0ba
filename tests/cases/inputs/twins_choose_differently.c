// Threads of equal code race only if one takes 41 and the other 17.
// expect: sc=data-race tso=data-race rc11=data-race
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
static int data;
static atomic_int taken;

static void *worker(void *arg)
{
    long role = plait_choose(0, 63);
    if (role == 41 && !atomic_exchange_explicit(&taken, 1, memory_order_relaxed))
        data = 1;
    if (role == 17)
        return (void *)(long)data;
    return arg;
}

int main(void)
{
    pthread_t t[3];
    pthread_create(&t[0], NULL, worker, NULL);
    pthread_create(&t[1], NULL, worker, NULL);
    pthread_create(&t[2], NULL, worker, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
}
