// A local that may be unassigned is read only when it has a value.
// expect: sc=verified tso=verified rc11=verified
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
    const int seen = phase;
    if (seen != 1) value = 4;
    (void)value;
    assert(seen == 1 || value == 4);
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
