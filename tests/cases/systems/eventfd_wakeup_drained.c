// The loop lets senders go on before it drains, and so drains a wake-up that it waits for.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#define _GNU_SOURCE
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

static int event;
static atomic_int pending, sent;

static void* send(void* unused) {
    atomic_fetch_add(&sent, 1);
    if (!atomic_exchange(&pending, 1)) eventfd_write(event, 1);
    return 0;
}

int main(void) {
    event = eventfd(0, EFD_NONBLOCK);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, send, 0);
    do {
        struct pollfd watched = {event, POLLIN};
        assert(poll(&watched, 1, -1) == 1); // BUG
        eventfd_t count;
        atomic_store(&pending, 0);
        eventfd_read(event, &count);
    } while (atomic_load(&sent) < 2 || atomic_load(&pending));
    for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
}
