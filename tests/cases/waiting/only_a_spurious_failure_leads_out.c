// A weak compare-and-swap may fail for no reason, but it need not.
// expect: sc=livelock tso=livelock rc11=livelock
// flags: --weak-cas-failures
#include <pthread.h>
#include <stdatomic.h>

static atomic_int word, visitors, go;

static void* start(void* unused) {
    go = 1;
    return unused;
}

int main(void) {
    pthread_t starter;
    pthread_create(&starter, NULL, start, NULL);
    int expected = 0;
    if (go && visitors == 0) {
        while (atomic_compare_exchange_weak(&word, &expected, 0)) {
            visitors++;
            visitors--;
        }
    }
    pthread_join(starter, NULL);
}
