// A barrier's storage holds something else while a thread is still on its way out of the wait.
// expect: sc=verified rc11=verified
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>

static union {
    pthread_barrier_t barrier;
    sem_t semaphore;
    pthread_rwlock_t rwlock;
    pthread_cond_t condition;
} first, second, third, fourth;

static void* meet(void* unused) {
    pthread_barrier_wait(&first.barrier);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_barrier_init(&first.barrier, NULL, 2);
    pthread_create(&thread, NULL, meet, NULL);
    meet(NULL);
    pthread_barrier_destroy(&first.barrier);
    sem_init(&first.semaphore, 0, 0);
    pthread_join(thread, NULL);

    pthread_barrier_init(&second.barrier, NULL, 1);
    pthread_barrier_wait(&second.barrier);
    pthread_barrier_destroy(&second.barrier);
    second.rwlock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    pthread_rwlock_wrlock(&second.rwlock);

    sem_init(&third.semaphore, 0, 1);
    pthread_cond_init(&third.condition, NULL);

    pthread_barrier_init(&fourth.barrier, NULL, 1);
    pthread_barrier_wait(&fourth.barrier);
    pthread_barrier_destroy(&fourth.barrier);
    pthread_rwlock_init(&fourth.rwlock, NULL);
    return 0;
}
