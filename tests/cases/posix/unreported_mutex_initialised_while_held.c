// A known gap: the mutex is initialised while another thread holds it, but the calls do not race.
// expect: sc=verified rc11=verified
#include <pthread.h>
#include <semaphore.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t locked, done;

static void* holder(void* unused) {
    pthread_mutex_lock(&mutex);
    sem_post(&locked);
    sem_wait(&done);
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    pthread_t thread;
    sem_init(&locked, 0, 0);
    sem_init(&done, 0, 0);
    pthread_create(&thread, NULL, holder, NULL);
    sem_wait(&locked);
    pthread_mutex_init(&mutex, NULL);
    sem_post(&done);
    pthread_join(thread, NULL);
    return 0;
}
