// A retry by goto that reaches an uninitialised declaration again is still a spin loop.
// expect: sc=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready;

static void* publish(void* unused) {
    ready = 1;
    return unused;
}

static int try_take(int* value) {
    return ready && (*value = 1);
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, publish, NULL);
retry:;
    int value;
    if (!try_take(&value)) goto retry;
    pthread_join(other, NULL);
    return value;
}
