// Each thread has its own errno.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <errno.h>
#include <pthread.h>

static void* fail(void* unused) {
    assert(errno == 0);
    errno = EINVAL;
    return unused;
}

int main(void) {
    errno = EBUSY;
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, fail, NULL);
    pthread_join(threads[0], NULL);
    assert(errno == EBUSY);
}
