// A local ends with its block, even if the block holds a label.
// expect: sc=use-after-free|invalid-access tso=use-after-free|invalid-access rc11=use-after-free|invalid-access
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
    int* kept = &(int){0};
    {
        int inner = 1;
        if (phase != 1) goto skip;
        kept = &inner;
    skip:;
    }
    assert(*kept >= 0);  // BUG
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
