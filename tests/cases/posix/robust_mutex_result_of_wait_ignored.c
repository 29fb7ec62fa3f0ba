// expect: sc=assertion tso=assertion
#define IGNORES_RESULT_OF_WAIT
#include "robust_mutex.h"
