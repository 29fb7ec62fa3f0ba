/* Binary search tree under one mutex, mostly written to.
 * N is the number of threads: two of three insert a key, scattered over the tree, and look
 * it up again; the third asks for the minimum. Asserts the answers and the final tree.
 * -DBUG drops the lock to allocate, and keeps the link that it had found.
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

#define KEY_RANGE 1000
#define FIRST_PRELOADED 250

struct node {
    int key;
    struct node *left, *right;
};

static pthread_mutex_t lock;
static struct node *root;

/* The link that leads to the key, or that would. */
static struct node **find(int key)
{
    struct node **link = &root;

    while (*link && (*link)->key != key)
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    return link;
}

static void insert(int key)
{
    pthread_mutex_lock(&lock);
    struct node **link = find(key);
    if (!*link) {
#ifdef BUG
        pthread_mutex_unlock(&lock);
#endif
        struct node *n = malloc(sizeof *n);
        n->key = key;
        n->left = n->right = NULL;
#ifdef BUG
        pthread_mutex_lock(&lock);
#endif
        *link = n;
    }
    pthread_mutex_unlock(&lock);
}

static int contains(int key)
{
    pthread_mutex_lock(&lock);
    int found = *find(key) != NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

static int minimum(void)
{
    pthread_mutex_lock(&lock);
    struct node *at = root;
    while (at->left)
        at = at->left;
    int key = at->key;
    pthread_mutex_unlock(&lock);
    return key;
}

/* Asserts the search-tree order and returns the number of nodes. */
static int validate(struct node *n, int low, int high)
{
    if (!n)
        return 0;
    assert(low < n->key && n->key < high);
    return 1 + validate(n->left, low, n->key) + validate(n->right, n->key, high);
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    if (id % 3 == 2) {
        int least = minimum();
        assert(least <= FIRST_PRELOADED);
    } else {
        int key = 1 + 2 * (97 * id % 499); /* odd, unlike the preloaded keys */

        insert(key);
        int found = contains(key);
        assert(found);
    }
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    pthread_mutex_init(&lock, NULL);
    insert(2 * FIRST_PRELOADED);
    insert(FIRST_PRELOADED);
    insert(3 * FIRST_PRELOADED);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    int size = validate(root, 0, KEY_RANGE);
    assert(size == 3 + N - N / 3);
    return 0;
}
