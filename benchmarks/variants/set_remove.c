/* Sorted list with hand-over-hand locking and removal.
 * N is the number of threads: in turn they remove a preloaded key, insert a new one right
 * behind it, and search for the last key, which stays. Asserts the order and the size.
 * -DBUG unlinks and frees a node without locking it.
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

/* The preloaded keys are STEP, 2*STEP, ..., PRELOADED*STEP. */
#define PRELOADED 5
#define STEP 1000

struct node {
    int key;
    struct node *next;
    pthread_mutex_t lock;
};

static struct node *head; /* sentinel */
static int growth[N];

static struct node *new_node(int key, struct node *next)
{
    struct node *n = malloc(sizeof *n);

    n->key = key;
    n->next = next;
    pthread_mutex_init(&n->lock, NULL);
    return n;
}

/* Returns, locked, the last node whose key is below the given one. */
static struct node *lock_before(int key)
{
    struct node *at = head;

    pthread_mutex_lock(&at->lock);
    while (at->next && at->next->key < key) {
        struct node *next = at->next;

        pthread_mutex_lock(&next->lock);
        pthread_mutex_unlock(&at->lock);
        at = next;
    }
    return at;
}

static int precedes(struct node *at, int key)
{
    return at->next && at->next->key == key;
}

static int contains(int key)
{
    struct node *at = lock_before(key);
    int found = precedes(at, key);

    pthread_mutex_unlock(&at->lock);
    return found;
}

static int insert(int key)
{
    struct node *at = lock_before(key);
    int absent = !precedes(at, key);

    if (absent)
        at->next = new_node(key, at->next);
    pthread_mutex_unlock(&at->lock);
    return absent;
}

static int erase(int key)
{
    struct node *at = lock_before(key);
    int found = precedes(at, key);

    if (found) {
        struct node *victim = at->next;

#ifdef BUG
        at->next = victim->next;
#else
        pthread_mutex_lock(&victim->lock);
        at->next = victim->next;
        pthread_mutex_unlock(&victim->lock);
#endif
        free(victim);
    }
    pthread_mutex_unlock(&at->lock);
    return found;
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;
    int key = STEP * (1 + id / 3 % (PRELOADED - 1));

    if (id % 3 == 0) {
        growth[id] = -erase(key);
    } else if (id % 3 == 1) {
        growth[id] = insert(key + id);
    } else {
        int found = contains(PRELOADED * STEP);
        assert(found);
    }
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int k = PRELOADED; k >= 0; k--)
        head = new_node(k * STEP, head);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);

    int expected = PRELOADED, size = 0;
    for (int i = 0; i < N; i++)
        expected += growth[i];
    for (struct node *n = head; n->next; n = n->next) {
        assert(n->key < n->next->key);
        size++;
    }
    assert(size == expected);
    return 0;
}
