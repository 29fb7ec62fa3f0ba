// After the loop the count itself is read, so no state before may be shifted.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_uint head, tail;
static atomic_int done;
static int slots[4];

static void* produce(void* unused) {
    while (!done) {
        if (head - tail < 4) {
            slots[head % 4] = 1;
            head++;
        }
    }
    return unused;
}

int main(void) {
    pthread_t producer;
    pthread_create(&producer, NULL, produce, NULL);
    while (head - tail != 4) {
        if (tail != head) {
            assert(slots[tail % 4]);
            slots[tail % 4] = 0;
            tail++;
        }
    }
    done = 1;
    pthread_join(producer, NULL);
    assert(tail != 70);  // BUG
}
