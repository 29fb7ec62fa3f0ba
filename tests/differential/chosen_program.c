/* Tells a batch which of its programs to run. plait calls this natively, as a pure function. */
#include <stdlib.h>

int chosen_program(void) {
    const char* number = getenv(CHOICE_VARIABLE);
    return number ? atoi(number) : -1;
}
