// Finding the lowest free number is no loop that --unroll bounds.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
enum { EARLIER = 70 };
pthread_key_t keys[EARLIER + 2];

static void *make(void *key)
{
    pthread_key_create(key, 0);
    return 0;
}

int main(void)
{
    pthread_t t;
    for (int i = 0; i < EARLIER; i++)
        make(&keys[i]);
    pthread_key_delete(keys[3]);
    pthread_create(&t, 0, make, &keys[EARLIER]);
    make(&keys[EARLIER + 1]);
    pthread_join(t, 0);
    assert(keys[EARLIER] + keys[EARLIER + 1] == 3 + EARLIER);
}
