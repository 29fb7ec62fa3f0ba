// The attempts are counted in a thread-local, which only decides when to sleep.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int gate;
static int total;
static _Thread_local unsigned long attempts;

static void* work(void* unused) {
    while (atomic_exchange(&gate, 1)) {
        if (++attempts > 5000) {
            usleep(attempts);
        }
    }
    total++;
    gate = 0;
    return unused;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, work, NULL);
    pthread_create(&threads[2], NULL, work, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(total == 3);
}
