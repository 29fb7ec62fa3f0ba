// expect: sc=assertion tso=assertion rc11=assertion
// With one row known, the function's result looks like a constant. It is not.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int level;

static void *scale(void *arg) {
    assert((int)(atomic_load(&level) * 1.5) < 2);
    return arg;
}

static void *raise_level(void *arg) {
    atomic_store(&level, 3);
    return arg;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, scale, NULL);
    pthread_create(&second, NULL, raise_level, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    return 0;
}
