// expect: sc=deadlock tso=deadlock
#define PRINTS_UNDER_LOCK
#include "printing.h"
