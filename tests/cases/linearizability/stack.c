// Release and acquire are enough where all calls meet at one atomic.
// expect: sc=verified tso=verified rc11=verified
#include "stack.h"

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create,
        .operations = {{.name = "push", .call = push, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = pop}}});
}
