// Slicing must keep a floating-point row whose only use is a divisor.
// expect: sc=crash tso=crash rc11=crash
#include <pthread.h>
#include <stdatomic.h>

static atomic_int count;

static void* bump(void* arg) {
    atomic_fetch_add(&count, 1);
    return NULL;
}

static void* divider(void* arg) {
    double seen = atomic_load(&count);
    return (void*)(long)(10 / (int)(seen - 1.0));  // BUG
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, divider, NULL);
    pthread_create(&threads[1], NULL, bump, NULL);
    pthread_create(&threads[2], NULL, bump, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
