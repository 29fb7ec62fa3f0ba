// Adjacent bit-fields are one memory location, however many bytes they take.
// expect: sc=data-race rc11=data-race
#include <pthread.h>

static struct {
    unsigned long first : 64, second : 64, third : 32, fourth : 32;
} flags;

static void* set(void* unused) {
    flags.second = 1;  // BUG
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, set, NULL);
    const int seen = flags.fourth;  // BUG
    pthread_join(other, NULL);
    return seen;
}
