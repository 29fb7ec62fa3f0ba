// Both threads hold a mutex, but not the same one.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;
static atomic_int busy;

static void* writer(void* arg) {
    pthread_mutex_lock(&left);
    busy++;
    busy--;
    pthread_mutex_unlock(&left);
    return arg;
}

static void* reader(void* arg) {
    pthread_mutex_lock(&right);
    int first = busy;
    int second = busy;
    pthread_mutex_unlock(&right);
    assert(first == second);  // BUG
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], 0, writer, 0);
    pthread_create(&threads[1], 0, reader, 0);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], 0);
    }
}
