/* Michael-Scott queue with a second producer; nodes are never freed.
 * The producers enqueue N and (N + 1) / 2 items, and a consumer makes N attempts.
 * Asserts that each producer's items all come out, in its order.
 * -DBUG links a node with a store instead of a compare-and-swap.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef N
#define N 3
#endif

struct node {
    int producer, serial;
    _Atomic(struct node *) next;
};

static _Atomic(struct node *) head, tail;
static const int quota[2] = {N, (N + 1) / 2};
static int received[2];

static struct node *new_node(int producer, int serial)
{
    struct node *n = malloc(sizeof *n);

    n->producer = producer;
    n->serial = serial;
    atomic_init(&n->next, NULL);
    return n;
}

static struct node *get(_Atomic(struct node *) *link)
{
    return atomic_load_explicit(link, memory_order_acquire);
}

static int swing(_Atomic(struct node *) *link, struct node *from, struct node *to)
{
    return atomic_compare_exchange_strong_explicit(
        link, &from, to, memory_order_release, memory_order_relaxed);
}

static int append(struct node *last, struct node *n)
{
#ifdef BUG
    atomic_store_explicit(&last->next, n, memory_order_release);
    return 1;
#else
    return swing(&last->next, NULL, n);
#endif
}

static void enqueue(struct node *n)
{
    for (;;) {
        struct node *last = get(&tail);
        struct node *after = get(&last->next);

        if (after) {
            swing(&tail, last, after);
        } else if (append(last, n)) {
            swing(&tail, last, n);
            return;
        }
    }
}

static struct node *dequeue(void)
{
    for (;;) {
        struct node *dummy = get(&head);
        struct node *last = get(&tail);
        struct node *front = get(&dummy->next);

        if (!front)
            return NULL;
        if (dummy == last)
            swing(&tail, last, front);
        else if (swing(&head, dummy, front))
            return front;
    }
}

static void receive(int attempts)
{
    for (int i = 0; i < attempts; i++) {
        struct node *n = dequeue();

        if (n) {
            assert(n->serial == received[n->producer]);
            received[n->producer]++;
        }
    }
}

static void *producer(void *arg)
{
    int me = (int)(intptr_t)arg;

    for (int i = 0; i < quota[me]; i++)
        enqueue(new_node(me, i));
    return NULL;
}

static void *consumer(void *arg)
{
    receive(N);
    return arg;
}

int main(void)
{
    pthread_t a, b, c;
    struct node *dummy = new_node(0, 0);

    atomic_init(&head, dummy);
    atomic_init(&tail, dummy);
    pthread_create(&a, NULL, producer, (void *)0);
    pthread_create(&b, NULL, producer, (void *)1);
    pthread_create(&c, NULL, consumer, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    pthread_join(c, NULL);
    receive(quota[0] + quota[1]);
    assert(received[0] == quota[0] && received[1] == quota[1]);
    return 0;
}
