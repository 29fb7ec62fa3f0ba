// Initialising a rwlock does not release it.
// expect: sc=lock-misuse rc11=lock-misuse
#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

int main(void) {
    pthread_rwlock_rdlock(&lock);
    pthread_rwlock_init(&lock, NULL);  // BUG
    return 0;
}
