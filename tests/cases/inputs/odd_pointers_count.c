// Interior, tagged and piecewise copied pointers count, as do thread-locals and keys.
// expect: sc=verified tso=verified rc11=verified
// flags: --leaks
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
static char *middle, *copied;
static uintptr_t tagged;
static _Thread_local void *own;

static void *maker(void *arg)
{
    middle = (char *)malloc(32) + 20;
    tagged = (uintptr_t)malloc(8) | 1 | (uintptr_t)0xbeef << 48;
    char *block = malloc(8);
    for (unsigned i = 0; i < sizeof block; i++)
        ((char *)&copied)[i] = ((char *)&block)[i];
    return arg;
}

int main(void)
{
    pthread_key_t key;
    pthread_key_create(&key, NULL);
    pthread_setspecific(key, malloc(1));
    own = malloc(2);
    pthread_t t[1];
    pthread_create(&t[0], NULL, maker, NULL);
    for (int i = 0; i < 1; i++)
        pthread_join(t[i], NULL);
}
