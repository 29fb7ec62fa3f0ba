// expect: sc=assertion
// After a first round of threads has been joined, a signal may wake any sleeper of the second.
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell = PTHREAD_COND_INITIALIZER;
static int asleep, chosen, is_over;

static void *idle(void *arg)
{
    return arg;
}

static void *sleeper(void *arg)
{
    pthread_mutex_lock(&lock);
    asleep++;
    if (!is_over)
        pthread_cond_wait(&bell, &lock);
    if (!is_over)
        chosen = (int)(intptr_t)arg;
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, idle, NULL);
    pthread_join(threads[0], NULL);
    for (intptr_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, sleeper, (void *)(i + 1));
    pthread_mutex_lock(&lock);
    if (asleep == 3)
        pthread_cond_signal(&bell);
    pthread_mutex_unlock(&lock);
    pthread_mutex_lock(&lock);
    is_over = 1;
    pthread_cond_broadcast(&bell);
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    assert(chosen != 3);
    return 0;
}
