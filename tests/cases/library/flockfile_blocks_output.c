// printf waits for the stream's lock, here while it holds a mutex that the lock's holder wants.
// expect: sc=deadlock rc11=deadlock
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void* stream_first(void* arg) {
    flockfile(stdout);
    pthread_mutex_lock(&mutex);
    putchar_unlocked('.');
    pthread_mutex_unlock(&mutex);
    funlockfile(stdout);
    return arg;
}

static void* mutex_first(void* arg) {
    pthread_mutex_lock(&mutex);
    printf("%d\n", 1);  // BUG
    pthread_mutex_unlock(&mutex);
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, stream_first, NULL);
    pthread_create(&threads[1], NULL, mutex_first, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
