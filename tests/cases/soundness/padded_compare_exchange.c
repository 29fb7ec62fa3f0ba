// The padding of an atomic struct is undefined, yet a compare-and-swap on it is no bad read.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

struct top {
    void* node;
    unsigned tag;
};
static _Atomic struct top top;

static void* bump(void* arg) {
    struct top old = atomic_load(&top), next;
    do {
        next.node = old.node;
        next.tag = old.tag + 1;
    } while (!atomic_compare_exchange_strong(&top, &old, next));
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, bump, NULL);
    pthread_create(&threads[1], NULL, bump, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    struct top last = atomic_load(&top);
    assert(last.tag == 2);
    return 0;
}
