// An output call holds its stream, so ftrylockfile can fail.
// expect: sc=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

static void* print(void* unused) {
    puts("busy");
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, print, NULL);
    assert(ftrylockfile(stdout) == 0);
    funlockfile(stdout);
    pthread_join(thread, NULL);
    return 0;
}
