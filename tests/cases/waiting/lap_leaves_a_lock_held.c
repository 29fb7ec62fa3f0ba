// Each lap has a new lock, which must not inherit the reader of the one before.
// expect: sc=verified|incomplete rc11=verified|incomplete
// flags: --unroll 4
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int done;

static void* work(void* unused) {
    for (int laps = 0; !done; laps += laps < 8) {
        pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
        assert(pthread_rwlock_trywrlock(&lock) == 0);
        if (laps != 6) {
            pthread_rwlock_unlock(&lock);
        }
    }
    return unused;
}

int main(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    done = 1;
    pthread_join(worker, NULL);
}
