// A spin loop that prints and sleeps is still a spin loop.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static atomic_int ready;

static void* finish(void* unused) {
    ready = 1;
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, finish, NULL);
    while (!ready) {
        fprintf(stderr, "waiting for %s, %d\n", "ready", 1);
        usleep(100);
        nanosleep(&(struct timespec){0, 1}, NULL);
    }
    pthread_join(threads[0], NULL);
}
