// The next attempt reads the last one's store before it overwrites it.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --unroll 4
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int go;
static int attempts;

static void* first(void* arg) {
    do {
        attempts++;
    } while (!go);
    assert(attempts < 3);  // BUG
    return arg;
}

static void* second(void* arg) {
    go = 1;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
