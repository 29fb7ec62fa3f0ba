// expect: sc=verified tso=verified
#include "publish.h"
