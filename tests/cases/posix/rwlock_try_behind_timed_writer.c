// expect: sc=assertion tso=assertion
#define TRIES_AGAIN
#include "rwlock_prefers_writers.h"
