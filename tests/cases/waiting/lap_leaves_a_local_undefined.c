// What one lap wrote to its local is gone in the next.
// expect: sc=uninitialized-read tso=uninitialized-read rc11=uninitialized-read
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int done;

static void* spin(void* unused) {
    for (int lap = 0; !done; lap++) {
        int local[1];
        if (lap < 100) {
            local[0] = 1;
        }
        assert(local[0] == 1);
    }
    return unused;
}

static void* end(void* unused) {
    done = 1;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, spin, NULL);
    pthread_create(&threads[1], NULL, end, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
