/* What tests for SV-COMP and GenMC call. Their inputs are in inputs.c. */
#include "model.h"

void __VERIFIER_assume(int condition) {
    if (!condition) {
        __plait_assumption_failed();
    }
}

_Noreturn void __VERIFIER_error(void) {
    __plait_violation(PLAIT_ASSERTION, "__VERIFIER_error was called");
}

void __VERIFIER_atomic_begin(void) {
    __plait_begin_section();
}

void __VERIFIER_atomic_end(void) {
    __plait_end_section();
}

/* plait finds the loops that wait by itself, and proves what these hints would have it trust. */
void __VERIFIER_loop_begin(void) {}

void __VERIFIER_spin_start(void) {}

void __VERIFIER_spin_end(void) {}

#define UNCHECKED_METHODS \
    STAND_IN("GenMC's method markers are ignored: no specification is checked.")

UNCHECKED_METHODS void __VERIFIER_method_begin(void) {}

UNCHECKED_METHODS void __VERIFIER_method_end(void) {}

#define PERSISTENCE(name) REFUSE(name, "plait has no persistent memory; leave it out of the test")

PERSISTENCE(__VERIFIER_palloc)
PERSISTENCE(__VERIFIER_pbarrier)
