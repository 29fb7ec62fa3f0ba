// With races ignored, plain accesses order no more than relaxed ones.
// expect: sc=verified rc11=assertion
// flags: --no-races
#include <assert.h>
#include <pthread.h>

static int payload, ready;

static void *writer(void *arg)
{
    payload = 7;
    ready = 1;
    return NULL;
}

static void *reader(void *arg)
{
    assert(!ready || payload == 7);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, writer, NULL);
    pthread_create(&t[1], NULL, reader, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
