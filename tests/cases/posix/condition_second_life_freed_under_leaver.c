// An earlier destruction does not make it safe to free a condition variable under a woken thread.
// expect: sc=use-after-free rc11=use-after-free
#include <pthread.h>
#include <stdlib.h>
pthread_cond_t *changed;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int go;

static void *sleeper(void *p)
{
    pthread_mutex_lock(&mutex);
    while (!go)
        pthread_cond_wait(changed, &mutex);
    pthread_mutex_unlock(&mutex);
    return p;
}

int main(void)
{
    pthread_t t;
    changed = malloc(sizeof *changed);
    pthread_cond_init(changed, 0);
    pthread_cond_destroy(changed);
    pthread_cond_init(changed, 0);
    pthread_create(&t, 0, sleeper, 0);
    pthread_mutex_lock(&mutex);
    go = 1;
    pthread_cond_broadcast(changed);
    pthread_mutex_unlock(&mutex);
    free(changed);
    pthread_join(t, 0);
}
