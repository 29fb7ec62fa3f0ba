// expect: sc=verified tso=verified
#include "pool.h"
