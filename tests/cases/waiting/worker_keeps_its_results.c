// A worker polls under a spinlock, and allocates only when it has a job.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int gate;
static int jobs, closed, *results[2];

static void lock(void) {
    while (atomic_exchange(&gate, 1)) {
    }
}

static void* work(void* unused) {
    for (int done = 0, is_over = 0; !is_over;) {
        lock();
        if (done < jobs) {
            results[done++] = malloc(sizeof(int));
        }
        is_over = closed && done == jobs;
        gate = 0;
    }
    return unused;
}

static void* post(void* unused) {
    for (int i = 0; i < 2; i++) {
        lock();
        closed = ++jobs == 2;
        gate = 0;
    }
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, post, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(results[0] && results[1] && results[0] != results[1]);
}
