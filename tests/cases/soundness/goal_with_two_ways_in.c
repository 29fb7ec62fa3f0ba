// Slicing leads an impossible and a possible address to one goal.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
static int a, b, c, limit = 40;
static int *_Atomic p = &c;
static atomic_int go;
static void *other(void *arg) { atomic_store(&p, &b); atomic_store(&go, 1); return arg; }
static int sum;
static void down(int n) {
    if (n == limit) return;
    sum = *atomic_load(&p);
    down(n + 1);
}
int main(void) {
    pthread_t t;
    pthread_create(&t, 0, other, 0);
    sum = *(volatile int *)&c + a + b;
    atomic_store(&p, &a);
    if (atomic_load(&go)) {
        down(0);
        assert(0);
    }
}
