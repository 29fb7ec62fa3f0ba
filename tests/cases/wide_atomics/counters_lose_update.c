// expect: sc=assertion tso=assertion
#define STORES
#include "counters.h"
