// An assumption is false on one schedule. One with side effects is never evaluated.
// expect: sc=crash rc11=crash
#include <pthread.h>

static _Atomic int flag;

static void* writer(void* unused) {
    flag = 1;
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    int seen = flag;
    __builtin_assume(seen++ < 0);
    __builtin_assume(seen < 2);
    __builtin_assume(seen == 0);  // BUG
    pthread_join(other, NULL);
}
