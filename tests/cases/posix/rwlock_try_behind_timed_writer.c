// expect: sc=assertion tso=assertion rc11=assertion
#define TRIES_AGAIN
#include "rwlock_prefers_writers.h"
