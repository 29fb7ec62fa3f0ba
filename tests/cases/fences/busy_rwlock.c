// A try-lock that fails is no fence, and nor is a timed lock by the writer.
// expect: tso=assertion rc11=assertion
#include "store_buffering.h"

static void* run(void* argument) {
    struct side* side = argument;
    pthread_rwlock_wrlock(&side->rwlock);
    set_flag(side);
    pthread_rwlock_tryrdlock(&side->rwlock);
    pthread_rwlock_trywrlock(&side->rwlock);
    pthread_rwlock_timedrdlock(&side->rwlock, &past);
    pthread_rwlock_timedwrlock(&side->rwlock, &past);
    read_other_flag(side);
    pthread_rwlock_unlock(&side->rwlock);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(run)); // BUG
}
