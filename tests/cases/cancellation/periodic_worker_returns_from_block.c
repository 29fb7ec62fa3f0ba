// expect: sc=crash tso=crash
#define RETURNS_FROM_BLOCK
#include "periodic_worker.h"
