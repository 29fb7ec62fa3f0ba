/* Michael and Scott's lock-free queue. Nodes are not freed. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

struct node {
    long value;
    _Atomic(struct node *) next;
};

struct queue {
    _Atomic(struct node *) head, tail;
};

static struct node *node_new(long value)
{
    struct node *node = malloc(sizeof *node);

    node->value = value;
    atomic_init(&node->next, NULL);
    return node;
}

static bool swing(_Atomic(struct node *) *link, struct node *from, struct node *to)
{
    return atomic_compare_exchange_strong(link, &from, to);
}

static struct queue *queue_new(void)
{
    struct queue *queue = malloc(sizeof *queue);
    struct node *dummy = node_new(0);

    atomic_init(&queue->head, dummy);
    atomic_init(&queue->tail, dummy);
    return queue;
}

static void enqueue(struct queue *queue, long value)
{
    struct node *node = node_new(value);

    for (;;) {
        struct node *last = queue->tail;
        struct node *after = last->next;

        if (after) {
            swing(&queue->tail, last, after);
        } else if (swing(&last->next, NULL, node)) {
            swing(&queue->tail, last, node);
            return;
        }
    }
}

static bool dequeue(struct queue *queue, long *value)
{
    for (;;) {
        struct node *dummy = queue->head;
        struct node *front = dummy->next;

        if (!front)
            return false;
        if (queue->tail == dummy) {
            swing(&queue->tail, dummy, front);
        } else if (swing(&queue->head, dummy, front)) {
            *value = front->value;
            return true;
        }
    }
}
