// printf may act on a request, and sooner or later does.
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

static void* chatter(void* unused) {
    for (;;) {
        pthread_mutex_lock(&guard);
#ifdef PRINTS_UNDER_LOCK
        printf("working\n");
#endif
        pthread_mutex_unlock(&guard);
        puts("idle");
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, chatter, NULL);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    pthread_mutex_lock(&guard);
}
