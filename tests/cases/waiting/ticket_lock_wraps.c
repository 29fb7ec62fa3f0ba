// The test with `<` goes wrong when the tickets wrap, so their values do matter.
// expect: sc=livelock|data-race tso=livelock|data-race rc11=livelock|data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static _Atomic unsigned char next_ticket, now_serving;
static int mail;

static void lock(void) {
    unsigned char ticket = atomic_fetch_add(&next_ticket, 1);
    while (now_serving < ticket) {
    }
}

static void unlock(void) {
    now_serving++;
}

static void* receive(void* unused) {
    for (int got = 0; !got;) {
        lock();
        got = mail;
        unlock();
    }
    return unused;
}

int main(void) {
    pthread_t receivers[1];
    for (int i = 0; i < 1; i++) {
        pthread_create(&receivers[i], NULL, receive, NULL);
    }
    lock();
    mail = 1;
    unlock();
    for (int i = 0; i < 1; i++) {
        pthread_join(receivers[i], NULL);
    }
    assert(next_ticket == now_serving);
}
