// Threads update an atomic struct whose padding nobody has initialised.
// expect: sc=verified tso=verified rc11=verified
// flags: --weak-cas-failures
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

struct head {
    void* node;
    int tag;
};

static void* advance(void* shared) {
    struct head *head = shared, seen, next;
    __atomic_load(head, &seen, __ATOMIC_RELAXED);
    do {
        next.node = seen.node;
        next.tag = seen.tag + 1;
    } while (!__atomic_compare_exchange(head, &seen, &next, 1, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
    return NULL;
}

int main(void) {
    struct head *head = malloc(sizeof *head), empty = {NULL, 0}, last;
    head->node = NULL;
    head->tag = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, advance, head);
    advance(head);
    pthread_join(thread, NULL);
    __atomic_exchange(head, &empty, &last, __ATOMIC_SEQ_CST);
    assert(last.tag == 2);
    return 0;
}
