// The poller has been round its loop when the other thread ends with the mutex. It is then blocked,
// and does not spin.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int ready;

static void* poller(void* arg) {
    for (int seen = 0; !seen;) {
        pthread_mutex_lock(&mutex);  // BUG
        seen = ready;
        pthread_mutex_unlock(&mutex);
    }
    return arg;
}

static void* careless(void* arg) {
    pthread_mutex_lock(&mutex);
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, poller, 0);
    pthread_create(&b, 0, careless, 0);
    pthread_join(a, 0);
}
