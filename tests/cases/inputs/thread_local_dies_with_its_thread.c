// Only the thread-locals of the last thread are left at the end.
// expect: sc=leak tso=leak rc11=leak
// flags: --leaks
#include <pthread.h>
#include <stdlib.h>
static _Thread_local void *own;

static void *maker(void *arg)
{
    own = malloc(2); // BUG
    return arg;
}

int main(void)
{
    pthread_t t[1];
    pthread_create(&t[0], NULL, maker, NULL);
    for (int i = 0; i < 1; i++)
        pthread_join(t[i], NULL);
}
