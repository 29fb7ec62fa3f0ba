// Each thread adds a key and then misses the other's. Had each return been ordered before all
// later calls, that could not happen.
// expect: sc=verified tso=not-linearizable rc11=not-linearizable
// says: returns 0, but it could only return 1
#define SET memory_order_release
#define GET memory_order_acquire
#include "flags.h"
