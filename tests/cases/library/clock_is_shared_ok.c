// Time does not run backwards from one thread to the next.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <time.h>

static time_t later;

static void* stamp(void* unused) {
    later = time(NULL);
    return unused;
}

int main(void) {
    time_t earlier = time(NULL);
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, stamp, NULL);
    pthread_join(threads[0], NULL);
    assert(earlier <= later && later <= time(NULL));
}
