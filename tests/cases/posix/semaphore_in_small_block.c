// The block has the size of a pointer, not of the object.
// expect: sc=invalid-access rc11=invalid-access
#include <semaphore.h>
#include <stdlib.h>

int main(void) {
    sem_t* object = malloc(sizeof object);
    sem_init(object, 0, 1); // BUG
}
