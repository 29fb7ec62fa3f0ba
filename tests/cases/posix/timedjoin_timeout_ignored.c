// expect: sc=data-race tso=data-race rc11=data-race
#define IGNORES_TIMEOUT
#include "tryjoin.h"
