// expect: sc=lock-misuse tso=lock-misuse
#define JOINS_AGAIN
#include "tryjoin.h"
