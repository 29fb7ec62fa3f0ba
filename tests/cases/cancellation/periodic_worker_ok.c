// expect: sc=verified tso=verified rc11=verified
#include "periodic_worker.h"
