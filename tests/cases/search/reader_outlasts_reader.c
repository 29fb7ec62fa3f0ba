// expect: sc=assertion tso=assertion rc11=assertion
// One reader has to end, and be joined, between the two loads of the other.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int phase;

static void *brief(void *arg) {
    assert(atomic_load(&phase) != 2);
    return arg;
}

static void *patient(void *arg) {
    int before = atomic_load(&phase);
    assert(atomic_load(&phase) == before);  // BUG
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, brief, NULL);
    pthread_create(&b, NULL, patient, NULL);
    pthread_join(a, NULL);
    atomic_store(&phase, 1);
    pthread_join(b, NULL);
}
