// Counting bits carries a dependence on the schedule.
// expect: sc=assertion tso=assertion rc11=assertion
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
    const unsigned bits = 3U << phase;
    assert(__builtin_popcount(bits) == 2);
    assert(__builtin_ctz(bits) != 1);  // BUG
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
