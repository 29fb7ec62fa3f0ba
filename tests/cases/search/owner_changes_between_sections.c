// A store and a load in different sections are not one.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long owner;

static void *visit(void *arg)
{
    pthread_mutex_lock(&lock);
    owner = (long)arg;
    pthread_mutex_unlock(&lock);
    pthread_mutex_lock(&lock);
    assert(owner == (long)arg);
    pthread_mutex_unlock(&lock);
    return arg;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, visit, (void *)1);
    pthread_create(&threads[1], NULL, visit, (void *)2);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
