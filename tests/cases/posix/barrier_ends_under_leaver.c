// A barrier goes out of scope, undestroyed, while the other thread may still be leaving it.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>

static void* meet(void* barrier) {
    pthread_barrier_wait(barrier); // BUG
    return NULL;
}

static void start(pthread_t* thread) {
    pthread_barrier_t started;
    pthread_barrier_init(&started, NULL, 2);
    pthread_create(thread, NULL, meet, &started);
    pthread_barrier_wait(&started);
}

int main(void) {
    pthread_t thread;
    start(&thread);
    pthread_join(thread, NULL);
}
