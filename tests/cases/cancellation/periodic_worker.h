// A loop that never waits can be cancelled inside each of two handlers' blocks, and between them.
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t guards[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static int phase, has_left;

static void release(void* mutex) {
    pthread_mutex_unlock(mutex);
}

static void leave(void* unused) {
    has_left = 1;
}

static void beat(pthread_mutex_t* guard) {
    pthread_mutex_lock(guard);
    pthread_cleanup_push(release, guard);
    phase = !phase;
    sleep(1);
#ifdef RETURNS_FROM_BLOCK
    if (guard == &guards[1]) {
        pthread_mutex_unlock(guard);
        return;
    }
#endif
    pthread_cleanup_pop(1);
}

static void* work(void* unused) {
    pthread_cleanup_push(leave, NULL);
    for (;;) {
        beat(&guards[0]);
        usleep(1);
        beat(&guards[1]);
    }
    pthread_cleanup_pop(0);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    pthread_mutex_destroy(&guards[0]);
    pthread_mutex_destroy(&guards[1]);
    assert(has_left);
}
