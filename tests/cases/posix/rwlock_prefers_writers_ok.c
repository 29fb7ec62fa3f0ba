// expect: sc=verified tso=verified rc11=verified
#include "rwlock_prefers_writers.h"
