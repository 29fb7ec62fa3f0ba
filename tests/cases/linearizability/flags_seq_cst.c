// expect: sc=verified tso=verified rc11=verified
#define SET memory_order_seq_cst
#define GET memory_order_seq_cst
#include "flags.h"
