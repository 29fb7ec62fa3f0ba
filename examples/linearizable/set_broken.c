// The lazy list without its test of whether the node before has been removed. A key that is added
// behind such a node is lost.
// expect: sc=not-linearizable
#define TRUSTS_REMOVED_NODES
#include "set.c"
