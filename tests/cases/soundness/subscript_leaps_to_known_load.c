// The leap lands on an element that another site loads.
// expect: sc=invalid-access tso=invalid-access rc11=invalid-access
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
static atomic_long offset;
static char *first, *second;
static long gap;
static void *pulse(void *arg) {
    atomic_store(&offset, gap);
    atomic_store(&offset, 0);
    return arg;
}
int main(void) {
    first = calloc(4, 1);
    second = calloc(4, 1);
    gap = (long)((uintptr_t)second - (uintptr_t)first);
    pthread_t t;
    pthread_create(&t, 0, pulse, 0);
    int sum = second[0];
    sum += first[atomic_load(&offset)];
    pthread_join(t, 0);
    return sum;
}
