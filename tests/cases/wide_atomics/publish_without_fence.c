// expect: sc=data-race tso=data-race
#define LOAD_ORDER memory_order_relaxed
#include "publish.h"
