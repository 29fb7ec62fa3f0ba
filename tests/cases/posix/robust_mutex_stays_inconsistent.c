// expect: sc=assertion tso=assertion
#define STAYS_INCONSISTENT
#include "robust_mutex.h"
