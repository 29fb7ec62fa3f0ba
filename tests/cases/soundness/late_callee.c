// No branch tells the schedules apart, only the function that is called.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static void fine(void) {}

static void broken(void) {
    assert(0);  // BUG
}

static void (*_Atomic callback)(void) = fine;

static void* first(void* arg) {
    callback();
    return arg;
}

static void* second(void* arg) {
    callback = broken;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
