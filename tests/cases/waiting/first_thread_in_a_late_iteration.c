// Tracing begins far beyond the loop's first bound, which has to be raised from there.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <pthread.h>

static int limit = 1003, done;

static void* work(void* unused) {
    done = 1;
    return unused;
}

int main(void) {
    for (int index = 0; index < limit; index++) {
        if (index == 1000) {
            pthread_t thread;
            pthread_create(&thread, NULL, work, NULL);
            pthread_join(thread, NULL);
        }
    }
    assert(done);
}
