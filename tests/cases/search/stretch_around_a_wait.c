// The loop lets go of the mutex, though the shortest way from the store to the load does not.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int value, ready;
static atomic_int pulse;

static void *wait_for_it(void *arg)
{
    pthread_mutex_lock(&lock);
    value = 1;
    while (!ready) {
        pthread_mutex_unlock(&lock);
        for (int i = 0; i < 8; i++)
            pulse = i % 2;
        pthread_mutex_lock(&lock);
    }
    assert(value == 1);
    exit(0);
}

static void *change(void *arg)
{
    pthread_mutex_lock(&lock);
    value = 2;
    ready = 1;
    pthread_mutex_unlock(&lock);
    return (void *)(long)pulse;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, change, NULL);
    pthread_create(&threads[1], NULL, wait_for_it, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
