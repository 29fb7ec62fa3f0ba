// Under TSO each poller's unlock is still buffered when the other looks, so each is news to the
// other. A run must end all the same.
// expect: sc=livelock tso=livelock rc11=livelock
// flags: --no-warmup --unroll 4
#include <pthread.h>

static pthread_spinlock_t lock;
static int ready;

static void* await(void* unused) {
    for (;;) {
        while (pthread_spin_trylock(&lock) != 0) {
        }
        const int seen = ready;
        pthread_spin_unlock(&lock);
        if (seen) {
            return unused;
        }
    }
}

int main(void) {
    pthread_t threads[2];
    pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
    pthread_create(&threads[0], NULL, await, NULL);
    pthread_create(&threads[1], NULL, await, NULL);
    pthread_join(threads[0], NULL);
}
