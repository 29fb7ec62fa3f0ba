/* Inputs, assumptions and labels for tests that plait checks; see docs/inputs.md.
 *
 *     plait_choose(low, high)     any value from `low` to `high`, both included
 *     plait_assume(condition)     only runs in which it holds count
 *     plait_reachable("label")    some schedule must get here
 *
 * With another compiler this header is all that a test needs. Values are then pseudo-random, from
 * the seed in the environment variable PLAIT_SEED, and a false assumption ends the test with
 * status 0.
 */
#ifndef PLAIT_H
#define PLAIT_H

/* NOLINTBEGIN(readability-identifier-naming): the macros stand for functions. */
#ifdef __PLAIT__

#ifdef __cplusplus
extern "C" {
#endif

long plait_choose(long low, long high) __attribute__((__nothrow__));
void plait_assume(int condition) __attribute__((__nothrow__));
void __plait_reachable(const char* label) __attribute__((__nothrow__));

#ifdef __cplusplus
}
#endif

#define __plait_quoted(text) #text
#define __plait_expanded(text) __plait_quoted(text)
/* The place keeps equal labels apart. */
#define plait_reachable(label) \
    __plait_reachable(__FILE_NAME__ ":" __plait_expanded(__LINE__) "\n" label)

#else

#include <stdio.h>
#include <stdlib.h>

/* Weak, so that all files of a program share it. */
extern unsigned long plait_draws;
__attribute__((__weak__)) unsigned long plait_draws;

/* SplitMix64. */
static __inline__ unsigned long plait_random(void) {
    const char* seed = getenv("PLAIT_SEED");
    unsigned long bits = __atomic_add_fetch(&plait_draws, 1, __ATOMIC_RELAXED);
    bits = bits * 0x9e3779b97f4a7c15UL + (seed ? strtoul(seed, NULL, 0) : 0);
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebUL;
    return bits ^ bits >> 31;
}

static __inline__ long plait_choose(long low, long high) {
    unsigned long count = (unsigned long)high - (unsigned long)low + 1;
    if (low > high) {
        fputs("plait_choose has no value: `low` is above `high`\n", stderr);
        abort();
    }
    return (long)((unsigned long)low + (count != 0 ? plait_random() % count : plait_random()));
}

/* Other threads may still run, so no destructor does. */
static __inline__ void plait_assume(int condition) {
    if (!condition) {
        fputs("plait_assume: the condition is false, so this run does not count\n", stderr);
        fflush(NULL);
        _Exit(EXIT_SUCCESS);
    }
}

#define plait_reachable(label) ((void)("" label))

#endif

#define plait_assume(...) plait_assume(!!(__VA_ARGS__))
/* NOLINTEND(readability-identifier-naming) */

#endif
