// expect: sc=data-race tso=data-race rc11=data-race
#define FORWARDS_BY_STORE
#include "publish.h"
