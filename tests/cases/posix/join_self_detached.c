// A detached thread cannot be joined, even by itself.
// expect: sc=lock-misuse rc11=lock-misuse
#include <pthread.h>

int main(void) {
    pthread_detach(pthread_self());
    pthread_join(pthread_self(), NULL); // BUG
}
