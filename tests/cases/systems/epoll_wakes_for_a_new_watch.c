// A thread that is blocked on an empty set learns of a descriptor that is added.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

static int set, data;

static void* serve(void* unused) {
    struct epoll_event event;
    assert(epoll_wait(set, &event, 1, -1) == 1);
    assert(*(int*)event.data.ptr == 7);
    return 0;
}

int main(void) {
    set = epoll_create1(0);
    int event = eventfd(0, 0);
    pthread_t thread;
    pthread_create(&thread, 0, serve, 0);
    data = 7;
    epoll_ctl(set, EPOLL_CTL_ADD, event, &(struct epoll_event){EPOLLIN, {.ptr = &data}});
    eventfd_write(event, 1);
    pthread_join(thread, 0);
}
