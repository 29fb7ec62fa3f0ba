// The unlocked output functions race unless the stream is locked.
// expect: sc=data-race rc11=data-race
#include <pthread.h>
#include <stdio.h>

static void* print(void* unused) {
    putchar_unlocked('.');
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, print, NULL);
    print(NULL);
    pthread_join(thread, NULL);
    return 0;
}
