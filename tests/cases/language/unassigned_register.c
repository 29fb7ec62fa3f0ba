// A local that lives in no memory is unassigned on one schedule.
// expect: sc=uninitialized-read tso=uninitialized-read rc11=uninitialized-read
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int phase;

static void* writer(void* unused) {
    phase = 1;
    phase = 2;
    return unused;
}

static void reader(void) {
    int value;
    if (phase != 1) value = 4;
    assert(value == 4);  // BUG
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
