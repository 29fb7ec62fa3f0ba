// The threads get stuck only if the second has seen a draft that the first made before the flag.
// expect: sc=data-race tso=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int flag;
static volatile int draft;

static void* first(void* arg) {
    int done;
    do {
        done = flag == 2;
        draft = 1;  // BUG
    } while (!done);
    return arg;
}

static void* second(void* arg) {
    flag = 2 - draft;  // BUG
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
