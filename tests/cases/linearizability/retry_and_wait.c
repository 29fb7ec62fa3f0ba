// A call that retries after a spurious failure may still wait where it cannot return.
// expect: sc=verified
// flags: --weak-cas-failures
#include <plait/linearizable.h>
#include <stdatomic.h>
static atomic_int permits;

static void *create(void) {
    permits = 0;
    return &permits;
}

static long release(void *semaphore, long unused) {
    permits++;
    return PLAIT_NOTHING;
}

static long acquire(void *semaphore, long unused) {
    for (;;) {
        int seen = permits;
        if (seen > 0 && atomic_compare_exchange_weak(&permits, &seen, seen - 1)) {
            return PLAIT_NOTHING;
        }
        while (permits == 0) {
        }
    }
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 1, .create = create,
        .operations = {{.name = "release", .call = release},
                       {.name = "acquire", .call = acquire, .may_wait = 1}}});
}
