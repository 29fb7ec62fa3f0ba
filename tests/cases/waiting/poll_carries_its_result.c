// The loop's local is what it has read. It turns cyclic as soon as it would without that local.
// expect: sc=verified tso=verified rc11=verified
// flags: --no-warmup
// max-executions: 20
#include <assert.h>
#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static int ready, data;

static void* await(void* unused) {
    for (int got = 0; !got;) {
        pthread_rwlock_rdlock(&lock);
        got = ready;
        pthread_rwlock_unlock(&lock);
    }
    assert(data == 1);
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, await, NULL);
    pthread_create(&threads[1], NULL, await, NULL);
    data = 1;
    pthread_rwlock_wrlock(&lock);
    ready = 1;
    pthread_rwlock_unlock(&lock);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
