// Each thread's accesses run as one turn, of which only the middle one can race.
// expect: sc=data-race tso=data-race
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int done, ticks;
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
    for (int i = 0; i < 16; i++) {
        ticks++;
    }
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    work(1);
    done++;
    return arg;
}

static void* collector(void* arg) {
    while (done != 2) {
    }
    return first[0] + first[1] + last[0] + last[1] == 4 ? arg : 0;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], 0, early, 0);
    pthread_create(&threads[1], 0, late, 0);
    pthread_create(&threads[2], 0, collector, 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], 0);
    }
}
