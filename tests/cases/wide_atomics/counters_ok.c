// expect: sc=verified tso=verified
#include "counters.h"
