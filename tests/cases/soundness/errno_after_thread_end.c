// A thread's errno ends with it, and no race goal is about that. The relaxed flag makes race
// detection follow happens-before, under which plain accesses need no turn of their own.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

static int* _Atomic shared;
static atomic_int done, hint;
static int data;

static void* owner(void* arg) {
    data = 1;
    shared = &errno;
    atomic_store_explicit(&hint, 1, memory_order_relaxed);
    while (!done) {
    }
    for (int i = 0; i < 3; i++) {
        hint++;
    }
    return arg;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, owner, 0);
    int* error;
    while (!(error = shared)) {
    }
    int value = atomic_load_explicit(&hint, memory_order_relaxed) + data;
    done = 1;
    *error = value;  // BUG
    pthread_join(thread, 0);
}
