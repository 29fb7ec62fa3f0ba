// pthread_exit ends the locals before the key destructors run.
// expect: sc=use-after-free rc11=use-after-free
#include <pthread.h>

static pthread_key_t key;
static int total;

static void add_to_total(void* count) {
    total += *(int*)count;  // BUG
}

static void* worker(void* arg) {
    int count = 1;
    pthread_setspecific(key, &count);
    pthread_exit(arg);
}

int main(void) {
    pthread_key_create(&key, add_to_total);
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
    return 0;
}
