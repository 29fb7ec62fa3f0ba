// An increment of a volatile is a load and then a store, so an update can be lost.
// expect: sc=assertion rc11=assertion
// flags: --volatile acquire-release
#include <assert.h>
#include <pthread.h>

static volatile int count;

static void* add(void* unused) {
    count++;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, add, 0);
    add(0);
    pthread_join(thread, 0);
    assert(count == 2);  // BUG
}
