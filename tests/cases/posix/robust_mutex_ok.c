// expect: sc=verified tso=verified rc11=verified
#include "robust_mutex.h"
