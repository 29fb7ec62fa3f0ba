// expect: sc=assertion tso=assertion rc11=assertion
// flags: --no-slicing
// A mutex that the search leaves out protects nothing there, so the order of its sections counts.
#include <assert.h>
#include <pthread.h>
#include <stddef.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int flag, copy;

static void *setter(void *arg) {
    pthread_mutex_lock(&lock);
    flag = 1;
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *copier(void *arg) {
    pthread_mutex_lock(&lock);
    int seen = flag;
    pthread_mutex_unlock(&lock);
    copy = seen;
    return arg;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, setter, NULL);
    pthread_create(&second, NULL, copier, NULL);
    pthread_join(second, NULL);
    assert(copy == 1);
    return 0;
}
