// expect: sc=lock-misuse rc11=lock-misuse
#include <pthread.h>

static void* run(void* unused) {
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    pthread_detach(thread);
    pthread_cancel(thread);  // BUG
}
