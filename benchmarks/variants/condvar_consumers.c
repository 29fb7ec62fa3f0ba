/* Bounded buffer with two uneven consumers.
 * N is the number of items that one producer passes through three slots; one consumer
 * takes a third of them and the other the rest. Asserts that each sees rising items, and
 * that the buffer ends empty.
 * -DBUG waits for an item with `if` instead of `while`.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

#define CAPACITY 3
#define SMALL_SHARE ((N + 2) / 3)

static pthread_mutex_t lock;
static pthread_cond_t not_full, not_empty;
static int buffer[CAPACITY], written, taken;

static void put(int item)
{
    pthread_mutex_lock(&lock);
    while (written - taken == CAPACITY)
        pthread_cond_wait(&not_full, &lock);
    buffer[written++ % CAPACITY] = item;
    pthread_cond_signal(&not_empty);
    pthread_mutex_unlock(&lock);
}

static int get(void)
{
    pthread_mutex_lock(&lock);
#ifdef BUG
    if (written == taken)
        pthread_cond_wait(&not_empty, &lock);
#else
    while (written == taken)
        pthread_cond_wait(&not_empty, &lock);
#endif
    int item = buffer[taken++ % CAPACITY];
    pthread_cond_signal(&not_full);
    pthread_mutex_unlock(&lock);
    return item;
}

static void *producer(void *arg)
{
    for (int item = 1; item <= N; item++)
        put(item);
    return arg;
}

static void *consumer(void *arg)
{
    int share = (int)(intptr_t)arg;
    int previous = 0;

    for (int i = 0; i < share; i++) {
        int item = get();

        assert(item > previous);
        previous = item;
    }
    return NULL;
}

int main(void)
{
    pthread_t p, c1, c2;

    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&not_full, NULL);
    pthread_cond_init(&not_empty, NULL);
    pthread_create(&p, NULL, producer, NULL);
    pthread_create(&c1, NULL, consumer, (void *)(intptr_t)SMALL_SHARE);
    pthread_create(&c2, NULL, consumer, (void *)(intptr_t)(N - SMALL_SHARE));
    pthread_join(p, NULL);
    pthread_join(c1, NULL);
    pthread_join(c2, NULL);
    assert(written == N && taken == N);
    return 0;
}
