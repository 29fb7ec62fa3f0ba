// A mutex on the stack may end while another thread still has to unlock it.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>
#include <stdatomic.h>

static atomic_int held;

static void* holder(void* arg) {
    pthread_mutex_lock(arg);
    atomic_store(&held, 1);
    pthread_mutex_unlock(arg);
    return NULL;
}

static void lend_mutex(pthread_t* thread) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_create(thread, NULL, holder, &mutex);
    while (!atomic_load(&held)) {
    }
}

int main(void) {
    pthread_t thread;
    lend_mutex(&thread);
    pthread_join(thread, NULL);
    return 0;
}
