// expect: sc=assertion tso=assertion rc11=assertion
#define IGNORES_RESULT_OF_WAIT
#include "robust_mutex.h"
