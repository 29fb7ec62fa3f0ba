// Each lap issues the same store, but only the one to `slots[1]` matters to the proof.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int slots[2], target, stop;

static void* beat(void* unused) {
    while (!stop) {
        atomic_store_explicit(&slots[atomic_fetch_xor(&target, 1)], 1, memory_order_release);
    }
    return unused;
}

int main(void) {
    pthread_t beater;
    pthread_create(&beater, NULL, beat, NULL);
    if (slots[1]) {
        slots[1] = 0;
        assert(!slots[1]);  // BUG
    }
    stop = 1;
    pthread_join(beater, NULL);
}
