// Threads may spin for good where the serial runs do.
// expect: sc=verified rc11=refused
#include "stack.h"

static long wait_and_pop(void *stack, long value) {
    while ((value = pop(stack, 0)) == PLAIT_EMPTY) {
    }
    return value;
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create,
        .operations = {{.name = "push", .call = push, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = wait_and_pop, .may_wait = 1}}});
}
