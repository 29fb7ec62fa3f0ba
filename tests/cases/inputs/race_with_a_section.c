// A section orders nothing with a plain access outside all sections.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);
static int other, data;

static void *writer(void *arg)
{
    __VERIFIER_atomic_begin();
    other = 1;
    data = other;
    __VERIFIER_atomic_end();
    return arg;
}

static void *reader(void *arg)
{
    arg = (void *)(long)data;
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, writer, NULL);
    pthread_create(&t[1], NULL, reader, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
