// Unlocked output under the stream's lock does not race with other output.
// expect: sc=verified rc11=verified
#include <pthread.h>
#include <stdio.h>

static void* print(void* unused) {
    flockfile(stdout);
    putchar_unlocked('.');
    funlockfile(stdout);
    puts("done");
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, print, NULL);
    print(NULL);
    pthread_join(thread, NULL);
    return 0;
}
