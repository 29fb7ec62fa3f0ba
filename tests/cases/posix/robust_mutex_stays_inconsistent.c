// expect: sc=assertion tso=assertion rc11=assertion
#define STAYS_INCONSISTENT
#include "robust_mutex.h"
