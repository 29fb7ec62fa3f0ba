// expect: sc=verified tso=verified rc11=verified
#include "exit_in_helper.h"
