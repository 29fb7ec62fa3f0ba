// Initialising a condition variable, and waking nobody, are no fences.
// expect: tso=assertion rc11=assertion
#include "store_buffering.h"

static void* run(void* argument) {
    struct side* side = argument;
    set_flag(side);
    pthread_cond_init(&side->condition, NULL);
    pthread_cond_signal(&side->condition);
    pthread_cond_broadcast(&side->condition);
    pthread_cond_timedwait(&side->condition, &side->mutex, &invalid);
    read_other_flag(side);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(run)); // BUG
}
