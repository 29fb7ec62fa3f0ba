// One caller only burns time, and another needs the result. With 0 the helper would never end.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static unsigned long total;

static unsigned long sum_down(unsigned long count) {
    unsigned long sum = 0;
    do {
        sum += count;
    } while (--count);
    return sum;
}

static void* work(void* unused) {
    for (unsigned long delay = 1; atomic_exchange(&gate, 1); delay++) {
        sum_down(delay);
    }
    total += sum_down(3);
    gate = 0;
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, work, NULL);
    work(NULL);
    pthread_join(other, NULL);
    assert(total == 12);
}
