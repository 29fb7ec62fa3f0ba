// Two readers poll under a rwlock.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static int mail;

static void* receive(void* unused) {
    for (int seen = 0; !seen;) {
        pthread_rwlock_rdlock(&lock);
        seen = mail;
        pthread_rwlock_unlock(&lock);
    }
    return unused;
}

static void* send(void* unused) {
    pthread_rwlock_wrlock(&lock);
    mail = 1;
    pthread_rwlock_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, receive, NULL);
    pthread_create(&threads[1], NULL, receive, NULL);
    pthread_create(&threads[2], NULL, send, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
}
