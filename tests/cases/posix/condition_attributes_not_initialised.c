// pthread_cond_init reads its attributes.
// expect: sc=uninitialized-read rc11=uninitialized-read
#include <pthread.h>

int main(void) {
    pthread_condattr_t attributes;
    pthread_cond_t changed;
    pthread_cond_init(&changed, &attributes); // BUG
}
