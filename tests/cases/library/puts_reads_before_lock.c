// puts measures its text before it takes the stream's lock.
// expect: sc=data-race rc11=data-race
#include <pthread.h>
#include <stdio.h>

static char text[] = "a";

static void* edit(void* unused) {
    flockfile(stdout);
    text[0] = 'b';
    funlockfile(stdout);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, edit, NULL);
    puts(text); // BUG
    pthread_join(thread, NULL);
}
