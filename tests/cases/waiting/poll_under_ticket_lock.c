// Both counters rise without end, but only their difference matters.
// expect: sc=verified tso=verified rc11=verified
// flags: --unroll 4
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#ifndef TICKET
#define TICKET unsigned
#endif

static _Atomic TICKET next_ticket, now_serving;
static int mail;

static void lock(void) {
    TICKET ticket = atomic_fetch_add(&next_ticket, 1);
    while (now_serving != ticket) {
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
    pthread_t receivers[2];
    for (int i = 0; i < 2; i++) {
        pthread_create(&receivers[i], NULL, receive, NULL);
    }
    lock();
    mail = 1;
    unlock();
    for (int i = 0; i < 2; i++) {
        pthread_join(receivers[i], NULL);
    }
    assert(next_ticket == now_serving);
}
