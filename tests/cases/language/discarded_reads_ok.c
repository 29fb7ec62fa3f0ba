// A discarded bit-field may be uninitialised, and a discarded atomic struct is read atomically.
// expect: sc=verified rc11=verified
#include <pthread.h>

struct tagged {
    char tag;
    int value;
};

static _Atomic struct tagged shared;

static void* publish(void* unused) {
    shared = (struct tagged){1, 1};
    return unused;
}

int main(void) {
    struct {
        int low : 3;
    } bits;
    (void)bits.low;

    pthread_t thread;
    pthread_create(&thread, NULL, publish, NULL);
    (void)shared;
    pthread_join(thread, NULL);
    return 0;
}
