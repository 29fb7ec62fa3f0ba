// Cancellation is refused.
// expect: sc=refused tso=refused
#include <pthread.h>

static void* idle(void* unused) {
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, idle, NULL);
    pthread_cancel(threads[0]);
    pthread_join(threads[0], NULL);
}
