// A critical section is no single step for a thread that reads without the mutex.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int balance;

static void* mover(void* arg) {
    pthread_mutex_lock(&mutex);
    atomic_fetch_sub(&balance, 5);
    atomic_fetch_add(&balance, 5);
    pthread_mutex_unlock(&mutex);
    return NULL;
}

static void* auditor(void* arg) {
    assert(atomic_load(&balance) == 0);  // BUG
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, mover, NULL);
    pthread_create(&threads[1], NULL, mover, NULL);
    pthread_create(&threads[2], NULL, auditor, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
