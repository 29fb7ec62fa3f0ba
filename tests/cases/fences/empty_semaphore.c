// Of the calls on a semaphore, those that leave its count alone and do not wait are no fences.
// expect: tso=assertion rc11=assertion
#include "store_buffering.h"

static void* run(void* argument) {
    struct side* side = argument;
    int value;
    set_flag(side);
    sem_trywait(&side->semaphore);
    sem_timedwait(&side->semaphore, &invalid);
    sem_getvalue(&side->semaphore, &value);
    sem_destroy(&side->semaphore);
    sem_init(&side->semaphore, 0, 1);
    read_other_flag(side);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(run)); // BUG
}
