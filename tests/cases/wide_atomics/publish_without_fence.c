// expect: sc=data-race tso=data-race rc11=data-race
#define LOAD_ORDER memory_order_relaxed
#include "publish.h"
