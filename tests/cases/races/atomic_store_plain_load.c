// The only write is atomic, and the load races with it in one order of the sections.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile int data;

static void* writer(void* arg) {
    __atomic_store_n(&data, 1, __ATOMIC_SEQ_CST);  // BUG
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    return arg;
}

static void* reader(void* arg) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    (void)data;  // BUG
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, writer, 0);
    pthread_create(&b, 0, reader, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
