// Jumps within a block keep its locals, and a jump into blocks begins theirs.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready;

static void* publish(void* unused) {
    ready = 1;
    return unused;
}

static void jump_within_block(void) {
    int* first = 0;
    for (int i = 0; i < 2; i++) {
        int passes = 0;
    again:
        if (passes++ > 0)
            goto check;
        int kept = i, array[1] = {i};
        first = array;
        goto again;
    check:
        assert(kept == i && array[0] == i && first == array);
    }
}

int main(void) {
    pthread_t other;
    jump_within_block();
    pthread_create(&other, NULL, publish, NULL);
    int round = 0;
    if (!ready)
        goto inside;
    for (; round < 2; round++) {
        int outer[1];
        {
            int inner[1];
        inside:
            inner[0] = ready;
            outer[0] = inner[0];
        }
        if (outer[0])
            break;
    }
    pthread_join(other, NULL);
}
