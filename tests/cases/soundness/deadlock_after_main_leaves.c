// After pthread_exit in main, a semaphore's start value alone decides whether a thread is stuck.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int level;
static sem_t tokens;

static void* counter(void* arg) {
    for (int i = 1; i <= 5; i++)
        atomic_store(&level, i);
    return NULL;
}

static void* taker(void* arg) {
    sem_init(&tokens, 0, atomic_load(&level) != 3);
    sem_wait(&tokens);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, taker, NULL);
    pthread_create(&thread, NULL, counter, NULL);
    pthread_exit(NULL);
}
