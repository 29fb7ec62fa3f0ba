// expect: sc=assertion tso=assertion rc11=assertion
#define STORES
#include "counters.h"
