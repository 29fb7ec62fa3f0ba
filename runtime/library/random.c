/* A generator is a counter that starts at a point given by the seed, and a number is a hash of the
 * counter. The solver thus sees additions and a table instead of a chain of multiplications. */
#include "model.h"
#include "native.h"

#define RANDOM \
    STAND_IN("Random numbers are one fixed sequence per seed, which is not glibc's sequence.")

/* The key of a hidden cell, since glibc guards this generator with a lock. */
static const plait_word rand_state;
/* It does not guard this one, so unordered calls race. */
static unsigned long rand48_state;

/* A program that sets no seed gets the numbers of seed 1, and so does seed 0. */
void srand(unsigned seed) {
    unsigned long start = seed - (seed != 0);
    __plait_cell_store((void*)&rand_state, start << 32, PLAIT_UNFENCED);
}

void srandom(unsigned seed) {
    srand(seed);
}

RANDOM int rand(void) {
    return (int)(PLAIT_PURE(hash)(CELL_ADD((void*)&rand_state, 1, PLAIT_UNFENCED)) >> 33);
}

RANDOM long random(void) {
    return rand();
}

/* The odd step keeps the sequences of neighbouring seeds far apart. */
RANDOM int rand_r(unsigned* seed) {
    return (int)(PLAIT_PURE(hash)(*seed += 0x9e3779b9) >> 33);
}

void srand48(long seed) {
    rand48_state = (unsigned long)seed << 32;
}

static unsigned long draw48(void) {
    return PLAIT_PURE(hash)(rand48_state++);
}

RANDOM long lrand48(void) {
    return (long)(draw48() >> 33);
}

RANDOM long mrand48(void) {
    return (long)draw48() >> 32;
}

RANDOM double drand48(void) {
    return (double)(draw48() >> 16) * 0x1p-48;
}
