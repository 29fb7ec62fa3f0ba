// A thread that is still blocked in a cancellation point is in a deadlock.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#define FORGETS_WORKER
#include "pool.h"
