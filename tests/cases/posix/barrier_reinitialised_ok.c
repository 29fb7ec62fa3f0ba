// A barrier can be used again with another count.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>

static pthread_barrier_t barrier;
static int data;

static void* meet(void* unused) {
    data = 1;
    pthread_barrier_wait(&barrier);
    return unused;
}

int main(void) {
    pthread_barrier_init(&barrier, NULL, 1);
    pthread_barrier_wait(&barrier);
    pthread_barrier_destroy(&barrier);
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, meet, NULL);
    pthread_barrier_wait(&barrier);
    assert(data == 1);
    pthread_join(threads[0], NULL);
}
