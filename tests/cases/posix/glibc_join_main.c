// The main thread can be joined.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>

static pthread_t first;

static void* outlive(void* unused) {
    void* result;
    pthread_join(first, &result);
    assert(result == &first);
    return unused;
}

int main(void) {
    first = pthread_self();
    pthread_t thread;
    pthread_create(&thread, NULL, outlive, NULL);
    pthread_exit(&first);
}
