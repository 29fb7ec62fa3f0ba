/* A generator is a counter that starts at a point given by the seed, and a number is a hash of the
 * counter. The solver thus sees additions and a table instead of a chain of multiplications. */
#include "model.h"
#include "native.h"

#define RANDOM \
    STAND_IN("Random numbers are one fixed sequence per seed, which is not glibc's sequence.")

/* The keys of two hidden cells. */
static const plait_word rand_state;
static const plait_word rand48_state;

static void seed_with(const plait_word* state, unsigned seed) {
    __plait_cell_store((void*)state, (unsigned long)seed << 32, PLAIT_UNFENCED);
}

static unsigned long draw(const plait_word* state) {
    return PLAIT_PURE(hash)(CELL_ADD((void*)state, 1, PLAIT_UNFENCED));
}

/* A program that sets no seed gets the numbers of seed 1, and so does seed 0. */
void srand(unsigned seed) {
    seed_with(&rand_state, seed - (seed != 0));
}

void srandom(unsigned seed) {
    srand(seed);
}

RANDOM int rand(void) {
    return (int)(draw(&rand_state) >> 33);
}

RANDOM long random(void) {
    return rand();
}

/* The odd step keeps the sequences of neighbouring seeds far apart. */
RANDOM int rand_r(unsigned* seed) {
    return (int)(PLAIT_PURE(hash)(*seed += 0x9e3779b9) >> 33);
}

void srand48(long seed) {
    seed_with(&rand48_state, seed);
}

RANDOM long lrand48(void) {
    return (long)(draw(&rand48_state) >> 33);
}

RANDOM long mrand48(void) {
    return (long)draw(&rand48_state) >> 32;
}

RANDOM double drand48(void) {
    return (double)(draw(&rand48_state) >> 16) * 0x1p-48;
}
