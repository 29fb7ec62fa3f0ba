// expect: sc=deadlock tso=deadlock rc11=deadlock
#define PRINTS_UNDER_LOCK
#include "printing.h"
