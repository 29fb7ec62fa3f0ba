// A shift changes the low byte of `acknowledged`, and must leave the others as they are.
// expect: sc=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_uchar sequence, first = 1;
static atomic_int acknowledged, started, done;

static void* send(void* unused) {
    while (!started) {
    }
    while (!done) {
        const unsigned char next = ++sequence;
        assert((next != first) | (acknowledged == next));  // BUG
    }
    return unused;
}

static void* watch(void* unused) {
    assert(sequence == sequence || started);
    return unused;
}

int main(void) {
    pthread_t sender, watcher;
    pthread_create(&sender, NULL, send, NULL);
    pthread_create(&watcher, NULL, watch, NULL);
    first = 0;
    acknowledged = 256;
    started = 1;
    done = 1;
    pthread_join(sender, NULL);
}
