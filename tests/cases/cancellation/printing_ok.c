// expect: sc=verified tso=verified
#include "printing.h"
