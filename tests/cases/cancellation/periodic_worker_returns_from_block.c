// expect: sc=crash tso=crash rc11=crash
#define RETURNS_FROM_BLOCK
#include "periodic_worker.h"
