// The two accesses to `data` are never both next, and the tolerated race on `flag` does not order
// them. Every branch is reached without that race.
// expect: sc=data-race tso=data-race
#include <pthread.h>

static int data, flag, spare;

__attribute__((no_sanitize("thread"))) static int peek(void) {
    return flag;
}

static void* writer(void* unused) {
    data = 1;  // BUG
    flag = 1;
    return unused;
}

static void* reader(void* unused) {
    int* source = peek() ? &data : &spare;
    return *source ? unused : 0;  // BUG
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], 0, reader, 0);
    pthread_create(&threads[1], 0, writer, 0);
    pthread_join(threads[0], 0);
    pthread_join(threads[1], 0);
}
