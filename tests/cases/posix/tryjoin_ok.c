// expect: sc=verified tso=verified
#include "tryjoin.h"
