#include <assert.h>
#include <pthread.h>

static void run_both(void* (*first)(void*), void* (*second)(void*)) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, first, (void*)0);
    pthread_create(&threads[1], NULL, second, (void*)1);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
