// The handle of a detached thread is no good once that thread has ended.
// expect: sc=lock-misuse rc11=lock-misuse
#define _GNU_SOURCE
#include <pthread.h>

static void* run(void* unused) {
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    pthread_detach(thread);
    pthread_setname_np(thread, "worker"); // BUG
}
