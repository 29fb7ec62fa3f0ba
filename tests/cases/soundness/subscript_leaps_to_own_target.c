// The leap lands on an element that the same access reaches rightly in other runs.
// expect: sc=invalid-access rc11=invalid-access
#include <pthread.h>
#include <stdatomic.h>

static int first[4], second[4];
static atomic_int wrong;

static void* spoil(void* unused) {
    wrong = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, spoil, NULL);
    long distance = wrong * ((long)second - (long)first);
    int* pool = (int*)((long)second - distance);
    int value = pool[distance / 4];
    pthread_join(thread, NULL);
    return value;
}
