// Only a thread's signals to itself are delivered.
// expect: sc=refused rc11=refused
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <signal.h>

static void* interrupt(void* thread) {
    return (void*)(long)pthread_kill((pthread_t)thread, SIGUSR1);
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, interrupt, (void*)pthread_self());
    pthread_join(thread, 0);
}
