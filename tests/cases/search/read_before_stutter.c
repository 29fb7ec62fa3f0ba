// A value read before a loop decides whether the loop can end.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>
atomic_int x;
void *t(void *a) {
    int v = x;
    while (v != 1) v /= 2; // BUG
    return 0;
}
int main(void) {
    pthread_t p;
    pthread_create(&p, 0, t, 0);
    x = 2;
    pthread_join(p, 0);
}
