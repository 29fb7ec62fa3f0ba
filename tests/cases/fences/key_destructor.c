// No fence lies between a thread's routine and its key destructors.
// expect: tso=assertion rc11=assertion
#include "store_buffering.h"

static pthread_key_t key;

static void destroy(void* side) {
    read_other_flag(side);
}

static void* run(void* side) {
    pthread_setspecific(key, side);
    set_flag(side);
    return NULL;
}

int main(void) {
    pthread_key_create(&key, destroy);
    assert(one_sees_the_other(run)); // BUG
}
