/* Chained hash table that counts words, with one mutex per bucket.
 * N is the number of threads; thread i counts words i and i + 1, so neighbours meet in one
 * entry. Asserts every count.
 * -DBUG drops the lock to allocate an entry, and does not search again.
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

#define BUCKETS 7

struct entry {
    int word, count;
    struct entry *next;
};

static struct bucket {
    pthread_mutex_t lock;
    struct entry *first;
} table[BUCKETS];

static struct entry *find(int word)
{
    struct entry *e = table[word % BUCKETS].first;

    while (e && e->word != word)
        e = e->next;
    return e;
}

static void tally(int word)
{
    struct bucket *b = &table[word % BUCKETS];

    pthread_mutex_lock(&b->lock);
    struct entry *e = find(word);
    if (!e) {
#ifdef BUG
        pthread_mutex_unlock(&b->lock);
#endif
        e = malloc(sizeof *e);
        e->word = word;
        e->count = 0;
#ifdef BUG
        pthread_mutex_lock(&b->lock);
#endif
        e->next = b->first;
        b->first = e;
    }
    e->count++;
    pthread_mutex_unlock(&b->lock);
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    tally(id);
    tally(id + 1);
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int b = 0; b < BUCKETS; b++)
        pthread_mutex_init(&table[b].lock, NULL);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    for (int word = 0; word <= N; word++) {
        struct entry *e = find(word);
        assert(e);
        assert(e->count == (word > 0) + (word < N));
    }
    return 0;
}
