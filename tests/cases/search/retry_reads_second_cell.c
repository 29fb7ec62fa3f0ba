// The compare-and-swap finds its value again, but what was read in between is out of date.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int version, offer;

static void *take(void *arg)
{
    int seen, taken;
    do {
        seen = version;
        taken = offer;
    } while (!atomic_compare_exchange_strong(&version, &seen, 100 + taken));
    return arg;
}

static void *change(void *arg)
{
    int idle = 0;
    if (atomic_compare_exchange_strong(&version, &idle, 1)) {
        offer = 5;
        idle = 1;
        if (atomic_compare_exchange_strong(&version, &idle, 0))
            assert(version != 100);
    }
    return arg;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, take, NULL);
    pthread_create(&threads[1], NULL, change, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
