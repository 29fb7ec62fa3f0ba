// The next attempt overwrites `guess`, but a tolerated read can see what the failed one stored.
// expect: sc=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>

static int guess;
static _Atomic int open;

__attribute__((no_sanitize("thread"))) static int peek(void) {
    return guess;
}

static void* waiter(void* unused) {
    int seen;
    do {
        seen = open;
        guess = 2 - seen;
    } while (!seen);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, waiter, 0);
    int before = peek();
    int after = peek();
    open = 1;
    pthread_join(thread, 0);
    assert(after - before != 2);  // BUG
}
