// The thread cannot end until it has been named.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>

static sem_t named;

static void* run(void* unused) {
    sem_wait(&named);
    return unused;
}

int main(void) {
    sem_init(&named, 0, 0);
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    assert(pthread_setname_np(thread, "worker") == 0);
    sem_post(&named);
    pthread_join(thread, NULL);
}
