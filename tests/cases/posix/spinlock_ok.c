// A spinlock excludes.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>

static pthread_spinlock_t lock;
static int total;

static void* add(void* unused) {
    pthread_spin_lock(&lock);
    total++;
    pthread_spin_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, add, NULL);
    pthread_create(&threads[1], NULL, add, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    assert(total == 2);
    pthread_spin_destroy(&lock);
}
