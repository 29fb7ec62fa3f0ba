// Only a relaxed flag orders a write to another thread's local before that local ends.
// expect: sc=data-race|use-after-free tso=data-race|use-after-free rc11=data-race|use-after-free
#include <pthread.h>
#include <stdatomic.h>

static atomic_int done;

static void* writer(void* arg) {
    *(int*)arg = 1;
    atomic_store_explicit(&done, 1, memory_order_relaxed);
    return NULL;
}
static void run(pthread_t* t) {
    int local;
    pthread_create(t, NULL, writer, &local);
    while (!atomic_load_explicit(&done, memory_order_relaxed))
        ;
}

int main(void) {
    pthread_t t;
    run(&t);
    pthread_join(t, NULL);
    return 0;
}
