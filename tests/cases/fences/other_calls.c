// Calls that synchronise with nobody are no fences.
// expect: tso=assertion rc11=assertion
#include "store_buffering.h"

#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;

static void do_nothing(void) {}

static void* run(void* argument) {
    struct side* side = argument;
    pthread_key_t key;
    pthread_key_create(&key, NULL);
    pthread_once(&once, do_nothing);
    pthread_attr_t attributes;
    set_flag(side);
    pthread_once(&once, do_nothing);
    pthread_setspecific(key, side);
    pthread_getspecific(key);
    pthread_attr_init(&attributes);
    pthread_join(pthread_self(), NULL);
    pthread_setname_np(pthread_self(), "side");
    free(malloc(rand() >= 0));
    time(NULL);
    usleep(1);
    sched_yield();
    puts("between");
    syscall(SYS_futex, &side->flag, FUTEX_WAKE | FUTEX_CLOCK_REALTIME, 1);
    read_other_flag(side);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(run)); // BUG
}
