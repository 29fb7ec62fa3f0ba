// A thread is joined twice.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>

static void* idle(void* unused) {
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, idle, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[0], NULL); // BUG
}
