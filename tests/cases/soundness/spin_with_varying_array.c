// An iteration stutters although it makes an array whose size the schedule decides.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static atomic_int length = 1, go;

static void* starter(void* arg) {
    atomic_store(&length, 2);
    atomic_store(&go, 1);
    return NULL;
}

static void* spinner(void* arg) {
    for (;;) {
        int n = atomic_load(&length);
        int seen[n];
        seen[n - 1] = atomic_load(&go);
        if (seen[n - 1])
            return NULL;
    }
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, spinner, NULL);
    pthread_create(&threads[1], NULL, starter, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
