// Which objects pthread_exit ends depends on the iteration, and on an array's length.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int stage;

static void leave_at(int wanted, int* result) {
    if (atomic_load(&stage) == wanted)
        pthread_exit((void*)(long)*result);
}

static void* worker(void* arg) {
    int sized[1 + atomic_load(&stage)];
    sized[0] = 1;
    for (int outer = 0; outer < 2; outer++) {
        int first = 2;
        leave_at(1, sized);
        for (int inner = 0; inner < 2; inner++) {
            int second = 3;
            if (atomic_load(&stage) == 2) {
                leave_at(2, &first);
                if (atomic_load(&stage) == 3)
                    leave_at(3, &second);
                pthread_exit(arg);
            }
        }
    }
    return arg;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    for (int next = 1; next <= 3; next++)
        atomic_store(&stage, next);
    void* result;
    pthread_join(thread, &result);
    assert((long)result <= 3);
    return 0;
}
