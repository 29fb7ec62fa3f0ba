// Of two threads with equal code, only the first is over before the third starts.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
static atomic_int x;
static void *worker(void *a) { atomic_store(&x, 1); return a; }
static void *other(void *a) { atomic_store(&x, 2); return a; }
int main(void) {
    pthread_t a, b, c;
    pthread_create(&a, 0, worker, 0);
    pthread_join(a, 0);
    pthread_create(&b, 0, worker, 0);
    pthread_create(&c, 0, other, 0);
    pthread_join(b, 0);
    pthread_join(c, 0);
    assert(atomic_load(&x) == 2);
}
