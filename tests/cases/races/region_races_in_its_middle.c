// Each thread's accesses run as one turn, of which only the middle one can race.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int done;
static volatile int first[2], last[2], shared;

static void work(int id) {
    first[id] = 1;
    shared = id;  // BUG
    last[id] = 1;
}

static void* early(void* arg) {
    work(0);
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    done++;
    return arg;
}

static void* late(void* arg) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    work(1);
    done++;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, early, 0);
    pthread_create(&b, 0, late, 0);
    while (done != 2) {
    }
    return first[0] + first[1] + last[0] + last[1];
}
