// Printing a shared number costs no further execution.
// expect: sc=verified tso=verified rc11=verified
// max-executions: 1
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int level;

static void* raise_level(void* unused) {
    level = 5;
    level = 100;
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, raise_level, NULL);
    printf("%5d %c %*s %g\n", level, level, level, "x", level / 2.0);
    pthread_join(threads[0], NULL);
}
