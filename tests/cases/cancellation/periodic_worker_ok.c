// expect: sc=verified tso=verified
#include "periodic_worker.h"
