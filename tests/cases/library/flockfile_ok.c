// A stream's lock is a recursive mutex.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

static int lines;

static void* report(void* unused) {
    flockfile(stdout);
    flockfile(stdout);
    funlockfile(stdout);
    printf("%d\n", ++lines);
    funlockfile(stdout);
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, report, NULL);
    pthread_create(&threads[1], NULL, report, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    assert(lines == 2);
}
