// Without race checking, another thread may see the drafts of two attempts.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --no-races --unroll 4
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int source = 1, done;
static volatile int draft;

static void* first(void* arg) {
    do {
        draft = source;
    } while (!done);
    return arg;
}

static void* second(void* arg) {
    int before = draft;
    source = 2;
    assert(before != 1 || draft != 2);  // BUG
    done = 1;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
