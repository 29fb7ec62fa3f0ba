// Without -fexceptions, pthread_exit runs no cleanup attribute.
// expect: sc=verified rc11=verified
#include <pthread.h>
#include <stdlib.h>

static void fail(int* unused) {
    abort();
}

int main(void) {
    __attribute__((cleanup(fail))) int guard = 0;
    pthread_exit(NULL);
}
