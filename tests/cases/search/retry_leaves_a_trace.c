// A failed attempt has published what it saw.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int count, failures;

static void *add(void *arg)
{
    for (;;) {
        int seen = count;
        if (atomic_compare_exchange_strong(&count, &seen, seen + 1))
            return arg;
        failures++;
    }
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, add, NULL);
    pthread_create(&threads[1], NULL, add, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert(failures == 0);
}
