// A computed goto decides a value that no load produces.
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
    static void* const steps[] = {&&none, &&one, &&two};
    int sum = 0;
    goto* steps[phase];
two:
    sum += 2;
one:
    sum += 1;
none:
    assert(sum != 1);  // BUG
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
