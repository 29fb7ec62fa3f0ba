// The subscript is far enough out of bounds to land inside another live block.
// expect: sc=invalid-access rc11=invalid-access
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SIZE = 4 << 20 };

static atomic_int scale;

static void* grow(void* arg) {
    atomic_store(&scale, 2);
    return arg;
}

int main(void) {
    char* first = malloc(SIZE);
    char* second = malloc(SIZE);
    pthread_t thread;
    pthread_create(&thread, NULL, grow, NULL);
    first[atomic_load(&scale) * SIZE] = 1;  // BUG
    pthread_join(thread, NULL);
    free(first);
    free(second);
    return 0;
}
