#include "primitives.h"

void __VERIFIER_assume(int condition) {
    if (!condition) {
        __plait_assumption_failed();
    }
}

_Noreturn void __VERIFIER_error(void) {
    __plait_violation(PLAIT_ASSERTION, "__VERIFIER_error was called");
}
