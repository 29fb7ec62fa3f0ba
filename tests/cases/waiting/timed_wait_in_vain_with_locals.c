// Nobody sets the flag, while one local goes round and another counts. The loop is not unrolled
// beyond its first bound.
// expect: sc=livelock tso=livelock rc11=livelock
// flags: --no-warmup
// max-executions: 40
#include <pthread.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static const struct timespec deadline = {1, 0};
static int ready, phase, attempts;

static void* await(void* unused) {
    int count = 0;
    pthread_mutex_lock(&mutex);
    for (unsigned turn = 0; !ready; turn = (turn + 1) % 3) {
        pthread_cond_timedwait(&changed, &mutex, &deadline);
        phase = turn;
        count++;
    }
    attempts = count;
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, await, NULL);
    pthread_cond_broadcast(&changed);
    pthread_join(thread, NULL);
    return attempts;
}
