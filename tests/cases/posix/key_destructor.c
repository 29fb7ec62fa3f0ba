// A thread frees a value that its destructor frees too.
// expect: sc=double-free tso=double-free rc11=double-free
#include <pthread.h>
#include <stdlib.h>

static pthread_key_t key;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void make_key(void) {
    pthread_key_create(&key, free);
}

static void* work(void* unused) {
    pthread_once(&once, make_key);
    pthread_setspecific(key, malloc(1));
    free(pthread_getspecific(key));
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_join(threads[0], NULL);
}
