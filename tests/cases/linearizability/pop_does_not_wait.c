// The model waits where this pop returns.
// expect: sc=not-linearizable
// says: returns empty, but it had to wait
#include <plait.h>

#include "stack.h"

static long wait_for_last(void *model, long no_argument) {
    plait_assume(((struct model *)model)->count > 0);
    return take_last(model, no_argument);
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create, .create_model = create_model,
        .operations = {{.name = "push", .call = push, .model = append, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = pop, .model = wait_for_last, .may_wait = 1}}});
}
