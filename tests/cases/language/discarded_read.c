// A read whose value is dropped still races, but need not find the memory initialised.
// expect: sc=data-race rc11=data-race
#include <pthread.h>

static int shared;

static void* writer(void* arg) {
    shared = 1;
    return arg;
}

static void* reader(void* arg) {
    int unset[1];
    (void)unset[0];
    (void)shared;  // BUG
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, writer, NULL);
    pthread_create(&threads[1], NULL, reader, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
