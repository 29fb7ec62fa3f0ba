// Freeing the flag must wake a thread that spins on it.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int* flag;

static void* spinner(void* arg) {
    while (!atomic_load(flag)) {
    }
    return NULL;
}

static void* freer(void* arg) {
    atomic_store(flag, 1);
    free(flag);
    return NULL;
}

int main(void) {
    flag = calloc(1, sizeof *flag);
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, freer, NULL);
    pthread_create(&threads[1], NULL, spinner, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
