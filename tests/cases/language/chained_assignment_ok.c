// The value of a struct assignment is what it stored, not a second read.
// expect: sc=verified rc11=verified
// flags: --no-races
#include <assert.h>
#include <pthread.h>

static struct {
    int value;
} first, second, source;

static void* change(void* unused) {
    source.value = 1;
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, change, NULL);
    first = second = source;
    assert(first.value == second.value);
    pthread_join(other, NULL);
}
