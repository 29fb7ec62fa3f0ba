// The first run has every branch and address, and unlocks what it has locked.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutexes[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_mutex_t* _Atomic current = &mutexes[0];

static void* second(void* arg) {
    pthread_mutex_lock(current);
    pthread_mutex_unlock(current);  // BUG
    return arg;
}

static void* first(void* arg) {
    second(arg);
    current = &mutexes[1];
    return second(arg);
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
