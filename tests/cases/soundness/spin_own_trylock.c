// A spin loop try-locks a mutex that it holds itself.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
static atomic_int a, b;

static void* setter(void* arg) {
    atomic_store(&a, 1);
    atomic_store(&b, 1);
    return NULL;
}

static void* spinner(void* arg) {
    int x = atomic_load(&a), y = atomic_load(&b);
    int stuck;
    do {
        pthread_mutex_lock(&m);
        stuck = (pthread_mutex_trylock(&m) != 0) & !x & y;
        pthread_mutex_unlock(&m);
    } while (stuck);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, spinner, NULL);
    pthread_create(&threads[1], NULL, setter, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
