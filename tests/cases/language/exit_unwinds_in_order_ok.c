// Cleanup attributes and handlers run newest first, in every frame, and once.
// expect: sc=verified rc11=verified
// flags: -- -fexceptions
#include <assert.h>
#include <pthread.h>
#include <threads.h>

static int order;

static void note(int* digit) {
    order = 10 * order + *digit;
}

static void handle(void* digit) {
    note(digit);
}

static void leave(void) {
    {
        __attribute__((cleanup(note))) int ended = 1;
    }
    __attribute__((cleanup(note))) int inner = 2;
    thrd_exit(0);
}

static void* run(void* unused) {
    __attribute__((cleanup(note))) int outer = 5;
    pthread_cleanup_push(handle, &(int){4});
    __attribute__((cleanup(note))) int middle = 3;
    leave();
    pthread_cleanup_pop(0);
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, run, NULL);
    pthread_join(other, NULL);
    assert(order == 12345);
}
