// Cancellation ends the thread's locals, and no handler takes this one back.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>
#include <unistd.h>

static int* published;

static void* run(void* unused) {
    int local = 1;
    published = &local;
    sleep(1);
    published = NULL;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    return published ? *published : 0;  // BUG
}
