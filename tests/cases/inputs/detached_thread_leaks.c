// The leak needs the thread to end before the program does.
// expect: sc=leak tso=leak rc11=leak
// flags: --leaks
#include <pthread.h>
#include <stdlib.h>

static void *maker(void *arg)
{
    arg = malloc(2); // BUG
    return arg;
}

int main(void)
{
    pthread_t t;
    pthread_create(&t, NULL, maker, NULL);
    pthread_detach(t);
}
