// The loop is stuck only if the flag was cleared first, and its draft changes memory once.
// expect: sc=livelock tso=livelock rc11=livelock
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int open = 1;
static int draft;

static void* first(void* arg) {
    do {
        draft = 7;
    } while (!open);
    return arg;
}

static void* second(void* arg) {
    open = 0;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
