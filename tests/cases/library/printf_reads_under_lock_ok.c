// printf and fwrite read their arguments under the stream's lock.
// expect: sc=verified rc11=verified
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
    printf("<%s>\n", text);
    fwrite(text, 1, 1, stdout);
    pthread_join(thread, NULL);
}
