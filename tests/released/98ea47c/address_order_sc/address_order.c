// The assertion needs the first run's addresses, and the opposite order of allocation.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static atomic_int next;
static uintptr_t blocks[2];
static int tickets[2];

static void *worker(void *arg)
{
    intptr_t me = (intptr_t)arg;
    tickets[me] = next++;
    blocks[me] = (uintptr_t)malloc(8);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    for (intptr_t i = 0; i < 2; i++)
        pthread_create(&t[i], NULL, worker, (void *)i);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert((tickets[0] < tickets[1]) == (blocks[0] < blocks[1]));
}
