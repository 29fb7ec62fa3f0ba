// A key is used without pthread_key_create.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>

static pthread_key_t key;

int main(void) {
    pthread_setspecific(key, &key); // BUG
}
