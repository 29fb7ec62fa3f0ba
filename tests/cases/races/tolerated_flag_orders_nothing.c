// The two accesses to `data` are never both next, and the tolerated race on `flag` does not order
// them. Every branch is reached without that race.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>

static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
static int data, flag;

__attribute__((no_sanitize("thread"))) static int peek(void) {
    return flag;
}

static void* writer(void* unused) {
    data = 1;  // BUG
    flag = 1;
    pthread_mutex_lock(&m);
    pthread_mutex_unlock(&m);
    return unused;
}

static void* reader(void* unused) {
    pthread_mutex_lock(&m);
    pthread_mutex_unlock(&m);
    if (peek()) {
        data = 2;  // BUG
    }
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], 0, writer, 0);
    pthread_create(&threads[1], 0, reader, 0);
    pthread_join(threads[0], 0);
    pthread_join(threads[1], 0);
}
