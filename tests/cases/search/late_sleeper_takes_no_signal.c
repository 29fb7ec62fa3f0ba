// expect: sc=verified
// A signal is for those that are asleep already, even if another gets to its wait before they wake.
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell = PTHREAD_COND_INITIALIZER;
static int asleep, called, is_over;

static void *sleeper(void *arg)
{
    int me = (int)(intptr_t)arg;
    pthread_mutex_lock(&lock);
    asleep |= me;
    if (!is_over)
        pthread_cond_wait(&bell, &lock);
    assert(is_over || (called & me));
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(void)
{
    pthread_t first, second;
    pthread_create(&first, NULL, sleeper, (void *)1);
    pthread_create(&second, NULL, sleeper, (void *)2);
    pthread_mutex_lock(&lock);
    called = asleep;
    pthread_cond_signal(&bell);
    pthread_mutex_unlock(&lock);
    pthread_mutex_lock(&lock);
    is_over = 1;
    pthread_cond_broadcast(&bell);
    pthread_mutex_unlock(&lock);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    return 0;
}
