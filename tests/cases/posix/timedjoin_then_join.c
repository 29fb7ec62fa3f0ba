// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#define JOINS_AGAIN
#include "tryjoin.h"
