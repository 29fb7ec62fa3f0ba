// A key is used after its deletion.
// expect: sc=lock-misuse rc11=lock-misuse
#include <pthread.h>

int main(void) {
    pthread_key_t key;
    pthread_key_create(&key, NULL);
    pthread_key_delete(key);
    pthread_getspecific(key); // BUG
}
