// Each attempt hands its draft over, so a reader can see two of them without a race.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --unroll 4
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int source = 1, done;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static int draft;

static void* first(void* arg) {
    pthread_mutex_lock(&turn);
    do {
        draft = source;
        pthread_mutex_unlock(&turn);
        pthread_mutex_lock(&turn);
    } while (!done);
    pthread_mutex_unlock(&turn);
    return arg;
}

static int look(void) {
    pthread_mutex_lock(&turn);
    int value = draft;
    pthread_mutex_unlock(&turn);
    return value;
}

static void* second(void* arg) {
    int before = look();
    source = 2;
    assert(before != 1 || look() != 2);  // BUG
    done = 1;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
