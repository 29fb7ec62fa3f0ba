// Senders share one wake-up, which the loop drains before it lets them send another.
// expect: sc=verified tso=verified rc11=verified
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
        assert(poll(&watched, 1, -1) == 1);
        eventfd_t count;
        eventfd_read(event, &count);
        atomic_store(&pending, 0);
    } while (atomic_load(&sent) < 2);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
}
