// expect: sc=data-race tso=data-race
#define PEEKS
#include "counters.h"
