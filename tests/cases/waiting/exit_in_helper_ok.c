// expect: sc=verified tso=verified
#include "exit_in_helper.h"
