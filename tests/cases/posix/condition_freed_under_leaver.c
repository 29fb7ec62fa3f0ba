// A condition variable is freed, undestroyed, while its woken waiters may still be leaving it.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t* changed;

static void* wait_for_end(void* unused) {
    pthread_mutex_lock(&lock);
    while (changed) {
        pthread_cond_wait(changed, &lock); // BUG
    }
    pthread_mutex_unlock(&lock);

    return unused;
}

int main(void) {
    pthread_cond_t* own = changed = malloc(sizeof *changed);
    pthread_cond_init(own, NULL);
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, wait_for_end, NULL);
    pthread_create(&threads[1], NULL, wait_for_end, NULL);
    pthread_mutex_lock(&lock);
    changed = NULL;
    pthread_cond_broadcast(own);
    pthread_mutex_unlock(&lock);
    free(own);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
