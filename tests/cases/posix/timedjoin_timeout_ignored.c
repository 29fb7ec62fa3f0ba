// expect: sc=data-race tso=data-race
#define IGNORES_TIMEOUT
#include "tryjoin.h"
