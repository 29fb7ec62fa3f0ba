// fflush(NULL) waits for standard input too.
// expect: sc=deadlock rc11=deadlock
#include <pthread.h>
#include <stdio.h>

static void* flush(void* unused) {
    fflush(NULL); // BUG
    return unused;
}

int main(void) {
    flockfile(stdin);
    pthread_t thread;
    pthread_create(&thread, NULL, flush, NULL);
    pthread_join(thread, NULL);
}
