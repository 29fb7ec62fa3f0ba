// Sorting writes an array even if it is in order.
// expect: sc=data-race rc11=data-race
#include <pthread.h>
#include <stdlib.h>

static int numbers[] = {1, 2, 3};

static int compare(const void* left, const void* right) {
    return *(const int*)left - *(const int*)right;
}

static void* run(void* unused) {
    qsort(numbers, 3, sizeof *numbers, compare); // BUG
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    run(NULL);
    pthread_join(thread, NULL);
}
