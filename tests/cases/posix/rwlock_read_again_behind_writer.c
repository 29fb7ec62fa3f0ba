// expect: sc=deadlock tso=deadlock
#define READS_AGAIN
#include "rwlock_prefers_writers.h"
