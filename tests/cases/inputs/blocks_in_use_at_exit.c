// Registers of a thread that is still at work, or that calls exit, may hold pointers.
// expect: sc=verified tso=verified rc11=verified
// flags: --leaks
#include <pthread.h>
#include <stdlib.h>

static void *worker(void *arg)
{
    free(malloc(2));
    return arg;
}

int main(void)
{
    pthread_t t;
    char *buffer = malloc(8);
    pthread_create(&t, NULL, worker, NULL);
    exit(buffer == NULL);
}
