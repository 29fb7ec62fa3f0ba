// The test's own steps order nothing, so they hide no race.
// expect: sc=data-race rc11=data-race
// flags: --no-repair
#define PUBLISH memory_order_relaxed
#include "stack.h"

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create,
        .operations = {{.name = "push", .call = push, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = pop}}});
}
