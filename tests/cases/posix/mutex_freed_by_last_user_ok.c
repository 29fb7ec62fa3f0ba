// The last user of a mutex may destroy and free it at once.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t* lock;
static int users = 2;

static void* leave(void* unused) {
    pthread_mutex_lock(lock);
    int is_last = --users == 0;
    pthread_mutex_unlock(lock);
    if (is_last) {
        pthread_mutex_destroy(lock);
        free(lock);
    }
    return unused;
}

int main(void) {
    lock = malloc(sizeof *lock);
    pthread_mutex_init(lock, NULL);
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, leave, NULL);
    pthread_create(&threads[1], NULL, leave, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
