// Each loop is meant to end, though only a failure lies ahead.
// expect: sc=assertion rc11=assertion
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int done;
static int left = 40;

static void* finish(void* unused) {
    done = 1;
    return unused;
}

static _Noreturn void drain(void) {
    for (;;) {
        if (left-- == 0)
            break;
    }
    abort();  // BUG
}

static _Noreturn void count(void) {
    int i = 0;
again:
    if (++i < 40)
        goto again;
    drain();
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, finish, NULL);
    pthread_join(other, NULL);
    count();
}
