// An assumption in a model says when a call has to wait.
// expect: sc=verified
#include <plait.h>

#include "stack.h"

static long wait_for_last(void *model, long no_argument) {
    plait_assume(((struct model *)model)->count > 0);
    return take_last(model, no_argument);
}

static long wait_and_pop(void *stack, long value) {
    while ((value = pop(stack, 0)) == PLAIT_EMPTY) {
    }
    return value;
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create, .create_model = create_model,
        .operations = {{.name = "push", .call = push, .model = append, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = wait_and_pop, .model = wait_for_last, .may_wait = 1}}});
}
