// A tolerated read can come between two plain stores, which would otherwise be one transaction.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>

static int state, shared;
static _Atomic int done;

__attribute__((disable_sanitizer_instrumentation)) static int peek(void) {
    return state;
}

static void* writer(void* unused) {
    shared = 1;
    state = 1;
    state = 0;
    done = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, writer, 0);
    assert(peek() == 0);  // BUG
    while (!done) {
    }
    shared = 2;
    pthread_join(thread, 0);
}
