// Gives the fuzzers the kinds of event that the examples lack.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
atomic_schar x;
long sum;

void *worker(void *block) {
    x = x * 1.5 < 1 ? -3 : 4;
    pthread_mutex_trylock(&mutex);
    free(block);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    char *block = malloc(2 + (x & 1));
    sum = x >> 1 ? x / 3 : 7;
    pthread_join(thread, NULL);
    return *block;
}
