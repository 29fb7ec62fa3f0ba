// A choice allows no more than its outcomes.
// expect: sc=not-linearizable
#include <plait.h>

#include "stack.h"

static long may_take_first(void *model, long no_argument) {
    return plait_choose(0, 1) ? PLAIT_EMPTY : take_first(model, no_argument);
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create, .create_model = create_model,
        .operations = {{.name = "push", .call = push, .model = append, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = try_pop, .model = may_take_first}}});
}
