// To touch one new variable at the bound does not make the loop a walk over memory.
// expect: sc=incomplete rc11=incomplete
// max-executions: 200
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int done, has_warned;

static void* hoard(void* unused) {
    for (int blocks = 0; !done; blocks += blocks < 33) {
        (void)!malloc(4);
        if (blocks == 32) {
            has_warned = 1;
        }
    }
    return unused;
}

int main(void) {
    pthread_t hoarder;
    pthread_create(&hoarder, NULL, hoard, NULL);
    done = 1;
    pthread_join(hoarder, NULL);
}
