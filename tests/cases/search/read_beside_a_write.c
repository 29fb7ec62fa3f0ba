// The reader looks at the flag, but does not wait for it.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int done;
static int data;

static void *writer(void *arg)
{
    data = 1;
    done = 1;
    return arg;
}

static void *reader(void *arg)
{
    (void)atomic_load(&done);
    return (void *)(long)data;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, writer, NULL);
    pthread_create(&threads[1], NULL, reader, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
