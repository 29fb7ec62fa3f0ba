// expect: sc=verified tso=verified
#include "robust_mutex.h"
