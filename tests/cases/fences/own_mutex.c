// A mutex that knows its holder answers it, and a stray unlock, without a fence.
// expect: tso=assertion rc11=assertion
#include "store_buffering.h"

static void* run(void* argument) {
    struct side* side = argument;
    pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_t held = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    pthread_mutex_t idle = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&recursive);
    pthread_mutex_lock(&held);
    set_flag(side);
    pthread_mutex_lock(&recursive);
    pthread_mutex_trylock(&recursive);
    pthread_mutex_unlock(&recursive);
    pthread_mutex_lock(&held);
    pthread_mutex_timedlock(&held, &past);
    pthread_mutex_unlock(&idle);
    read_other_flag(side);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(run)); // BUG
}
