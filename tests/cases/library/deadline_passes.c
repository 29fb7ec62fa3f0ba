// Time passes, so a wait for a deadline can give up.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int ready;

static void* finish(void* unused) {
    ready = 1;
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, finish, NULL);
    time_t deadline = time(NULL) + 3;
    int seen = 0;
    while (!seen && time(NULL) < deadline) {
        seen = ready;
    }
    assert(seen); // BUG
    pthread_join(threads[0], NULL);
}
