// A stray unlock is ignored, but the race that it lets happen is not.
// expect: sc=data-race tso=data-race rc11=data-race
// flags: --ignore lock-misuse
#include <pthread.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static int total;

static void add(void) {
    pthread_mutex_lock(&guard);
    total++;  // BUG
    pthread_mutex_unlock(&guard);
}

static void* work(void* unused) {
    pthread_mutex_unlock(&guard);
    add();
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    add();
    pthread_join(thread, 0);
}
