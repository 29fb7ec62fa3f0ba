// No more allocations fail than the option allows, in all threads together.
// expect: sc=verified tso=verified rc11=verified
// flags: --allocation-failures 2
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
static atomic_int failures;

static void *worker(void *arg)
{
    char *copy = strdup("text");
    if (!copy)
        failures++;
    free(copy);
    return arg;
}

int main(void)
{
    pthread_t t[3];
    pthread_create(&t[0], NULL, worker, NULL);
    pthread_create(&t[1], NULL, worker, NULL);
    pthread_create(&t[2], NULL, worker, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
    assert(failures <= 2);
}
