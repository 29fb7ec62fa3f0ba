// A shift count reaches the type's width on one schedule.
// expect: sc=crash tso=crash rc11=crash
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
    const int count = 31 + (phase & 1);
    assert((1U << count) != 0);  // BUG
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
