// A reader asks for the write lock without letting go.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

int main(void) {
    pthread_rwlock_rdlock(&lock);
    pthread_rwlock_wrlock(&lock); // BUG
}
