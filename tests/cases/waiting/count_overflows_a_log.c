// Each failed attempt is logged, in an array that may be too short.
// expect: sc=invalid-access tso=invalid-access rc11=invalid-access
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;

static void* work(void* unused) {
    char log[100];
    int attempts = 0;
    while (atomic_exchange(&gate, 1)) {
        log[attempts++] = 1;
    }
    total++;
    gate = 0;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, work, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(total == 2);
}
