// The serial runs end, although a compare-and-swap may fail again and again.
// expect: sc=verified
// flags: --weak-cas-failures
#include "stack.h"

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create,
        .operations = {{.name = "push", .call = push, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = pop}}});
}
