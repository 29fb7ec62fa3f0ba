// A new thread can read its own handle.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>

static pthread_t worker, creator;

static void* identify(void* unused) {
    assert(worker != 0 && pthread_equal(worker, pthread_self()) && !pthread_equal(worker, creator));
    return unused;
}

int main(void) {
    creator = pthread_self();
    pthread_create(&worker, NULL, identify, NULL);
    pthread_detach(worker);
}
