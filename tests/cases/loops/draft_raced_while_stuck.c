// The first thread is stuck only if the second has seen its draft.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int flag, hint;
static int draft;

static void* first(void* arg) {
    atomic_fetch_add_explicit(&hint, 1, memory_order_relaxed);
    int done;
    do {
        int seen = flag;
        draft = 1;  // BUG
        done = (seen == 2) & (flag == 2);
    } while (!done);
    return arg;
}

static void* second(void* arg) {
    flag = 1 + 2 * draft;  // BUG
    atomic_fetch_add_explicit(&hint, 1, memory_order_relaxed);
    return arg;
}

static void* third(void* other) {
    pthread_join(*(pthread_t*)other, 0);
    flag++;
    return 0;
}

int main(void) {
    pthread_t a, b, c;
    pthread_create(&b, 0, second, 0);
    pthread_create(&a, 0, first, 0);
    pthread_create(&c, 0, third, &b);
    pthread_join(c, 0);
    pthread_join(a, 0);
}
