// A thread detaches itself while its creator joins it.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>

static void* leave(void* unused) {
    pthread_detach(pthread_self());
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, leave, NULL);
    pthread_join(threads[0], NULL);
}
