// A barrier's second thread is created only on some paths.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <pthread.h>
#include <stdatomic.h>

static atomic_int x;
static pthread_barrier_t b;

static void* setter(void* arg) {
    for (int i = 1; i <= 9; i++)
        atomic_store(&x, i);
    return NULL;
}

static void* waiter(void* arg) {
    pthread_barrier_wait(&b);
    return NULL;
}

int main(void) {
    pthread_t s, t1, t2;
    pthread_barrier_init(&b, NULL, 2);
    pthread_create(&s, NULL, setter, NULL);
    int v = atomic_load(&x);
    int first = v != 0, second = (v != 0) & (v != 5);
    if (first)
        pthread_create(&t1, NULL, waiter, NULL);
    if (second)
        pthread_create(&t2, NULL, waiter, NULL);
    if (first)
        pthread_join(t1, NULL);
    if (second)
        pthread_join(t2, NULL);
    pthread_join(s, NULL);
    return 0;
}
