// read and poll are cancellation points while they block.
// expect: sc=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2];

static void* wait_for_input(void* polls) {
    char byte;
    return (void*)(polls ? poll(&(struct pollfd){ends[0], POLLIN}, 1, -1) : read(ends[0], &byte, 1));
}

int main(void) {
    assert(pipe(ends) == 0);
    for (long polls = 0; polls < 2; polls++) {
        pthread_t thread;
        void* result;
        pthread_create(&thread, 0, wait_for_input, (void*)polls);
        pthread_cancel(thread);
        pthread_join(thread, &result);
        assert(result == PTHREAD_CANCELED);
    }
}
