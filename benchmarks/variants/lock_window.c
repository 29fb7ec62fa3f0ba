/* Many readers and many writers of a window under one mutex.
 * N is the number of threads: every third sets the window to a place and width of its own,
 * and the others assert that it is well formed.
 * -DBUG sets the two ends in separate critical sections.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

#define WIDEST 4

static pthread_mutex_t lock;
static int low = 0, high = 1;

static void set_window(int start, int width)
{
    pthread_mutex_lock(&lock);
    low = start;
#ifdef BUG
    pthread_mutex_unlock(&lock);
    pthread_mutex_lock(&lock);
#endif
    high = start + width;
    pthread_mutex_unlock(&lock);
}

static int window_width(void)
{
    pthread_mutex_lock(&lock);
    int width = high - low;
    pthread_mutex_unlock(&lock);
    return width;
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    if (id % 3 == 0) {
        set_window(10 * (id + 1), 1 + id % WIDEST);
    } else {
        int width = window_width();
        assert(1 <= width && width <= WIDEST);
    }
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    pthread_mutex_init(&lock, NULL);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    assert(10 <= low && low < high);
    return 0;
}
