// One address holds a semaphore, a barrier and a condition variable in turn.
// expect: sc=verified rc11=verified
#include <pthread.h>
#include <semaphore.h>

static union {
    sem_t semaphore;
    pthread_barrier_t barrier;
    pthread_cond_t condition;
} slot;

int main(void) {
    sem_init(&slot.semaphore, 0, 2);
    sem_destroy(&slot.semaphore);
    pthread_barrier_init(&slot.barrier, NULL, 1);
    pthread_barrier_wait(&slot.barrier);
    pthread_barrier_destroy(&slot.barrier);
    pthread_cond_init(&slot.condition, NULL);
    pthread_cond_destroy(&slot.condition);
    return 0;
}
