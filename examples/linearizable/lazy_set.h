/* The lazy list of Heller and others: a sorted set whose look-ups take no lock. Nodes are not
 * freed. */
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

struct node {
    long key;
    atomic_bool is_removed;
    _Atomic(struct node *) next;
    pthread_mutex_t lock;
};

static struct node *node_new(long key, struct node *next)
{
    struct node *node = malloc(sizeof *node);

    node->key = key;
    atomic_init(&node->is_removed, false);
    atomic_init(&node->next, next);
    pthread_mutex_init(&node->lock, NULL);
    return node;
}

static void *set_new(void)
{
    return node_new(LONG_MIN, node_new(LONG_MAX, NULL));
}

/* Locks the last node before the key, and returns it. */
static struct node *lock_before(struct node *head, long key, struct node **after)
{
    for (;;) {
        struct node *before = head;
        struct node *node = head->next;

        while (node->key < key) {
            before = node;
            node = node->next;
        }
        pthread_mutex_lock(&before->lock);
#ifdef TRUSTS_REMOVED_NODES
        if (before->next == node) {
#else
        if (!before->is_removed && before->next == node) {
#endif
            *after = node;
            return before;
        }
        pthread_mutex_unlock(&before->lock);
    }
}

static long set_add(void *set, long key)
{
    struct node *node;
    struct node *before = lock_before(set, key, &node);
    bool is_new = node->key != key;

    if (is_new)
        before->next = node_new(key, node);
    pthread_mutex_unlock(&before->lock);
    return is_new;
}

static long set_remove(void *set, long key)
{
    struct node *node;
    struct node *before = lock_before(set, key, &node);
    bool is_there = node->key == key;

    if (is_there) {
        pthread_mutex_lock(&node->lock);
        node->is_removed = true;
        before->next = node->next;
        pthread_mutex_unlock(&node->lock);
    }
    pthread_mutex_unlock(&before->lock);
    return is_there;
}

static long set_contains(void *set, long key)
{
    struct node *node = set;

    while (node->key < key)
        node = node->next;
    return node->key == key && !node->is_removed;
}
