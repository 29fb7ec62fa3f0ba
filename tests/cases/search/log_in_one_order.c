// Only one order of the appends breaks the assertion.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int entries[6], length;

static void *append(void *arg)
{
    for (int i = 0; i < 3; i++) {
        pthread_mutex_lock(&lock);
        entries[length++] = (int)(long)arg;
        pthread_mutex_unlock(&lock);
    }
    return arg;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, append, (void *)0);
    pthread_create(&threads[1], NULL, append, (void *)1);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    int bits = 0;
    for (int i = 0; i < 6; i++)
        bits = 2 * bits + entries[i];
    assert(bits != 0x16);
}
