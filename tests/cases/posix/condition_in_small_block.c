// The block has the size of a pointer, not of the object.
// expect: sc=invalid-access rc11=invalid-access
#include <pthread.h>
#include <stdlib.h>

int main(void) {
    pthread_cond_t* object = malloc(sizeof object);
    pthread_cond_init(object, NULL); // BUG
}
