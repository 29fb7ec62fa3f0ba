// A late wake-up goes to the descriptor that has taken over the number.
// expect: sc=assertion rc11=assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void* wake(void* number) {
    return (void*)(long)eventfd_write((int)(long)number, 1);
}

int main(void) {
    long first = eventfd(0, 0);
    pthread_t thread;
    pthread_create(&thread, 0, wake, (void*)first);
    close(first);
    int second = eventfd(0, EFD_NONBLOCK);
    pthread_join(thread, 0);
    eventfd_t count;
    assert(eventfd_read(second, &count) == -1); // BUG
}
