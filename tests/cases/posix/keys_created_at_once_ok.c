// Threads that create and delete keys at the same time never share one, nor see an old value.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void never(void* value) {
    abort();
}

static void* run(void* value) {
    for (int i = 0; i < 2; i++) {
        pthread_key_t key;
        pthread_key_create(&key, never);
        assert(key < 3 && !pthread_getspecific(key));
        pthread_setspecific(key, &key);
        assert(pthread_getspecific(key) == &key);
        pthread_key_delete(key);
    }
    return value;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    run(NULL);
    pthread_join(thread, NULL);
}
