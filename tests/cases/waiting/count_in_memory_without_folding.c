// Whether the count is defined matters, but its value does not.
// expect: tso=verified rc11=verified
// flags: --no-folding --no-budgets --no-shifts
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_int ready;

static void snooze(unsigned* rounds) {
    if ((*rounds)++ > 2) {
        sched_yield();
    }
}

static void* await(void* unused) {
    unsigned rounds = 0;
    while (!ready) {
        snooze(&rounds);
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, await, NULL);
    ready = 1;
    pthread_join(thread, NULL);
}
