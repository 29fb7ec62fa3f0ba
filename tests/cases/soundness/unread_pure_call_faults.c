// Nothing reads the function's result, but one schedule gives it an argument that crashes it.
// flags: --pure __divti3
// expect: sc=crash tso=crash rc11=crash
#include <pthread.h>
#include <stdatomic.h>
__int128 __divti3(__int128, __int128);
atomic_int divisor = 1;

static void *flicker(void *p)
{
    divisor = 0;
    divisor = 1;
    return p;
}

int main(void)
{
    pthread_t t;
    pthread_create(&t, 0, flicker, 0);
    __divti3(6, divisor);
    pthread_join(t, 0);
}
