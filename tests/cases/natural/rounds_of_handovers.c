// expect: sc=verified
// Each round starts a producer and a consumer, which meet at a condition variable of their own.
#include <assert.h>
#include <pthread.h>

enum { ROUNDS = 12 };

static struct handover {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    int item;
} handovers[ROUNDS];

static void *produce(void *arg)
{
    struct handover *handover = arg;
    pthread_mutex_lock(&handover->lock);
    handover->item = 1;
    pthread_cond_signal(&handover->filled);
    pthread_mutex_unlock(&handover->lock);
    return NULL;
}

static void *consume(void *arg)
{
    struct handover *handover = arg;
    pthread_mutex_lock(&handover->lock);
    if (!handover->item)
        pthread_cond_wait(&handover->filled, &handover->lock);
    assert(handover->item);
    pthread_mutex_unlock(&handover->lock);
    return NULL;
}

int main(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t producer, consumer;
        pthread_create(&producer, NULL, produce, &handovers[round]);
        pthread_create(&consumer, NULL, consume, &handovers[round]);
        pthread_join(producer, NULL);
        pthread_join(consumer, NULL);
    }
    return 0;
}
