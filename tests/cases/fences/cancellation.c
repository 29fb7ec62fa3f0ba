// Only the first request to cancel a thread is a fence.
// expect: sc=verified tso=assertion rc11=assertion
#include "store_buffering.h"

#include <unistd.h>

static void* routine(void* side) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_cancel(pthread_self());
    set_flag(side);
    pthread_cancel(pthread_self());
    pthread_testcancel();
    usleep(1);
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    pthread_tryjoin_np(pthread_self(), NULL);
    read_other_flag(side);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(routine));  // BUG
}
