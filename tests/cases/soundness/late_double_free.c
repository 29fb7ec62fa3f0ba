// The first run has every branch and address, and frees each block once.
// expect: sc=double-free tso=double-free rc11=double-free
// flags: --no-races
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static void* spare;
static void* _Atomic next;

static void* first(void* arg) {
    void* block = next;
    next = spare;
    free(block);  // BUG
    return arg;
}

int main(void) {
    next = malloc(1);
    spare = malloc(1);
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, first, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
