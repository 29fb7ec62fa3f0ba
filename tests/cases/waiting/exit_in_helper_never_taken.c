// expect: sc=livelock tso=livelock rc11=livelock
#define NEVER_ASKS
#include "exit_in_helper.h"
