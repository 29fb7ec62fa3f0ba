// expect: sc=livelock tso=livelock
#define NEVER_ASKS
#include "exit_in_helper.h"
