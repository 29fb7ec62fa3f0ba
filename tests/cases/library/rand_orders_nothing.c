// A race is not hidden when rand shows which thread came first.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdlib.h>

static int first, data;

static void* early(void* unused) {
    data = 1;
    rand();
    return unused;
}

static void* late(void* unused) {
    if (rand() != first) {
        data = 2; // BUG
    }
    return unused;
}

int main(void) {
    first = rand();
    srand(1);
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, early, NULL);
    pthread_create(&threads[1], NULL, late, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
