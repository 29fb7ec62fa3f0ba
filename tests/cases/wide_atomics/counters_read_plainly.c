// expect: sc=data-race tso=data-race rc11=data-race
#define PEEKS
#include "counters.h"
