// Threads may block for good where the serial runs do.
// expect: sc=verified
#define WAKE pthread_cond_broadcast
#include "mailbox.h"
