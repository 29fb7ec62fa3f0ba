// A blocking queue of fixed capacity: two consumers each get one of the producer's items.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

enum { CAPACITY = 2 };

struct queue {
    pthread_mutex_t mutex;
    pthread_cond_t not_empty, not_full;
    int items[CAPACITY];
    int first, count;
};

static void put(struct queue *queue, int item) {
    pthread_mutex_lock(&queue->mutex);
    while (queue->count == CAPACITY) {
        pthread_cond_wait(&queue->not_full, &queue->mutex);
    }
    queue->items[(queue->first + queue->count) % CAPACITY] = item;
    queue->count++;
    pthread_cond_signal(&queue->not_empty);
    pthread_mutex_unlock(&queue->mutex);
}

static int take(struct queue *queue) {
    pthread_mutex_lock(&queue->mutex);
    while (queue->count == 0) {
        pthread_cond_wait(&queue->not_empty, &queue->mutex);
    }
    assert(queue->count > 0);
    int item = queue->items[queue->first];
    queue->first = (queue->first + 1) % CAPACITY;
    queue->count--;
    pthread_cond_signal(&queue->not_full);
    pthread_mutex_unlock(&queue->mutex);
    return item;
}

static void *consumer(void *queue) {
    return (void *)(intptr_t)take(queue);
}

int main(void) {
    static struct queue queue = {.mutex = PTHREAD_MUTEX_INITIALIZER,
                                 .not_empty = PTHREAD_COND_INITIALIZER,
                                 .not_full = PTHREAD_COND_INITIALIZER};
    pthread_t first, second;
    pthread_create(&first, NULL, consumer, &queue);
    pthread_create(&second, NULL, consumer, &queue);
    for (int item = 1; item <= CAPACITY + 1; item++) {
        put(&queue, item);
    }
    void *a, *b;
    pthread_join(first, &a);
    pthread_join(second, &b);
    assert((intptr_t)a + (intptr_t)b == 1 + 2);
    assert(take(&queue) == 3);
}
