// No branch is new in the stuck schedule: the flag rises and falls before the spinner looks.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static atomic_int flag, ready;

static void* spinner(void* arg) {
    atomic_store(&ready, 1);
    while (!atomic_load(&flag)) {
    }
    return NULL;
}

static void* pulser(void* arg) {
    int late = atomic_load(&ready);
    atomic_store(&flag, 1);
    atomic_store(&flag, late);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, spinner, NULL);
    pthread_create(&threads[1], NULL, pulser, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
