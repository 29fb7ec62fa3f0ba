// The rwlock is initialised while another thread holds it, and semaphores order every step.
// expect: sc=lock-misuse rc11=lock-misuse
#include <pthread.h>
#include <semaphore.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static sem_t locked, done;

static void* holder(void* unused) {
    pthread_rwlock_rdlock(&lock);
    sem_post(&locked);
    sem_wait(&done);
    pthread_rwlock_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t thread;
    sem_init(&locked, 0, 0);
    sem_init(&done, 0, 0);
    pthread_create(&thread, NULL, holder, NULL);
    sem_wait(&locked);
    pthread_rwlock_init(&lock, NULL);  // BUG
    sem_post(&done);
    pthread_join(thread, NULL);
    return 0;
}
