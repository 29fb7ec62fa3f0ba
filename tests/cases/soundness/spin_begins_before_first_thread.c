// The first thread is created inside a spin loop's iteration, after a local of it has begun.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static atomic_int go, started;
static pthread_t thread;

static void* starter(void* arg) {
    atomic_store(&go, 1);
    return NULL;
}

int main(void) {
    while (!atomic_load(&go)) {
        int scratch[2] = {0};
        if (!atomic_exchange(&started, 1))
            pthread_create(&thread, NULL, starter, NULL);
        scratch[1]++;
    }
    pthread_join(thread, NULL);
    return 0;
}
