// A pop that loses a race says that the stack is empty, though it never was.
// expect: sc=not-linearizable rc11=not-linearizable
// says: returns empty, but it could only return
#include "stack.h"

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create,
        .operations = {{.name = "push", .call = push, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = try_pop}}});
}
