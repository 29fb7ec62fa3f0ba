// Only a model can tell that the code does the wrong thing in one thread too.
// expect: sc=not-linearizable
// says: returns 2, but it could only return 1
#include "stack.h"

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 1, .calls = 3, .create = create, .create_model = create_model,
        .operations = {{.name = "push", .call = push, .model = append, .arguments = PLAIT_UNIQUE},
                       {.name = "pop", .call = pop, .model = take_first}}});
}
