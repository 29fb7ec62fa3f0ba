// pthread_attr_init writes the whole object.
// expect: sc=invalid-access rc11=invalid-access
#include <pthread.h>
#include <stdlib.h>

int main(void) {
    pthread_attr_init(malloc(sizeof(pthread_attr_t) - 1)); // BUG
}
