/* What the stand-in for GoogleTest's header calls. */
#include "../primitives.h"

_Noreturn void __plait_test_fails(const char* message) {
    __plait_violation(PLAIT_ASSERTION, message);
}

_Noreturn void __plait_test_is_refused(const char* message) {
    __plait_refusal(message);
}
