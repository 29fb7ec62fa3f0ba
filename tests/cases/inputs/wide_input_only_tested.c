// Two classes of values stand for all, so the search can prove the loop.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
int __VERIFIER_nondet_int(void);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int left, right;

static void *flipper(void *arg)
{
    while (__VERIFIER_nondet_int()) {
        pthread_mutex_lock(&lock);
        assert(left == right);
        left = !left;
        right = !right;
        pthread_mutex_unlock(&lock);
    }
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, flipper, NULL);
    pthread_create(&t[1], NULL, flipper, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
