// A model that makes a choice allows each outcome.
// expect: sc=verified rc11=verified
#include <plait.h>

#include "stack.h"

static long may_take_last(void *model, long no_argument) {
    return plait_choose(0, 1) ? PLAIT_EMPTY : take_last(model, no_argument);
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create, .create_model = create_model,
        .operations = {{.name = "push", .call = push, .model = append, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = try_pop, .model = may_take_last}}});
}
