// Each of these calls on a semaphore or futex is a fence.
// expect: tso=verified rc11=assertion
#include "store_buffering.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

static void* successful_trywait(void* argument) {
    struct side* side = argument;
    sem_post(&side->semaphore);
    set_flag(side);
    sem_trywait(&side->semaphore);
    read_other_flag(side);
    return NULL;
}

static void* failed_timedwait(void* argument) {
    struct side* side = argument;
    set_flag(side);
    sem_timedwait(&side->semaphore, &past);
    read_other_flag(side);
    return NULL;
}

static void* post(void* argument) {
    struct side* side = argument;
    set_flag(side);
    sem_post(&side->semaphore);
    read_other_flag(side);
    return NULL;
}

static void* wake_of_nobody(void* argument) {
    struct side* side = argument;
    set_flag(side);
    syscall(SYS_futex, &side->flag, FUTEX_WAKE_PRIVATE, 1);
    read_other_flag(side);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(successful_trywait));
    assert(one_sees_the_other(failed_timedwait));
    assert(one_sees_the_other(post));
    assert(one_sees_the_other(wake_of_nobody));
}
