// A queue with a lock at each end, whose size takes neither.
// expect: sc=not-linearizable
// says: size() in thread
#include <plait/linearizable.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct queue {
    pthread_mutex_t head_lock, tail_lock;
    atomic_long head, tail;
    long items[8];
};

static void *create(void) {
    struct queue *queue = calloc(1, sizeof *queue);
    pthread_mutex_init(&queue->head_lock, NULL);
    pthread_mutex_init(&queue->tail_lock, NULL);
    return queue;
}

static long enqueue(void *structure, long value) {
    struct queue *queue = structure;
    pthread_mutex_lock(&queue->tail_lock);
    queue->items[queue->tail] = value;
    queue->tail++;
    pthread_mutex_unlock(&queue->tail_lock);
    return PLAIT_NOTHING;
}

static long dequeue(void *structure, long value) {
    struct queue *queue = structure;
    pthread_mutex_lock(&queue->head_lock);
    value = queue->head == queue->tail ? PLAIT_EMPTY : queue->items[queue->head++];
    pthread_mutex_unlock(&queue->head_lock);
    return value;
}

static long size(void *structure, long unused) {
    struct queue *queue = structure;
    long head = queue->head;
    return queue->tail - head;
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){ // BUG
        .threads = 3, .calls = 2, .create = create, .destroy = free,
        .operations = {{.name = "enqueue", .call = enqueue, .arguments = PLAIT_UNIQUE},
                       {.name = "dequeue", .call = dequeue},
                       {.name = "size", .call = size}}});
}
