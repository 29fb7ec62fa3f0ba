// expect: sc=verified tso=verified rc11=verified
#include "pool.h"
