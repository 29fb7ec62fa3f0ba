// The serial runs block too, but where no call can go on, that is no wait for another thread.
// expect: sc=deadlock
#define WAKE pthread_cond_broadcast
#define FORGETS_TO_UNLOCK
#include "mailbox.h"
