// expect: sc=deadlock tso=deadlock rc11=deadlock
#define READS_AGAIN
#include "rwlock_prefers_writers.h"
