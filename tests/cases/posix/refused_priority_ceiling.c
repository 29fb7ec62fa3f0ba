// Natively, an ordinary thread fails to lock such a mutex.
// expect: sc=refused rc11=refused
#include <pthread.h>

int main(void) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_PROTECT);
}
