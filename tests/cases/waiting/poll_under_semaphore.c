// Two threads poll under a semaphore.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <semaphore.h>

static sem_t lock;
static int mail;

static void* receive(void* unused) {
    for (int seen = 0; !seen;) {
        sem_wait(&lock);
        seen = mail;
        sem_post(&lock);
    }
    return unused;
}

static void* send(void* unused) {
    sem_wait(&lock);
    mail = 1;
    sem_post(&lock);
    return unused;
}

int main(void) {
    sem_init(&lock, 0, 1);
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, receive, NULL);
    pthread_create(&threads[1], NULL, receive, NULL);
    pthread_create(&threads[2], NULL, send, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
}
