// expect: sc=verified tso=verified
#include "rwlock_prefers_writers.h"
