// A signal may wake a thread of the wrong kind, and leave one asleep that could go on.
// expect: sc=deadlock
#define WAKE pthread_cond_signal
#include "mailbox.h"
