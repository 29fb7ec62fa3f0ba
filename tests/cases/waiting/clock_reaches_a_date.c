// The loop tests the time against a constant, so one reading is not as good as another.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --no-budgets
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int done, visitors;

static void* finish(void* unused) {
    done = visitors >= 0;
    return unused;
}

int main(void) {
    pthread_t finisher;
    pthread_create(&finisher, NULL, finish, NULL);
    while (!done) {
        visitors++;
        assert(time(NULL) < 1000000300);  // BUG
        visitors--;
    }
    pthread_join(finisher, NULL);
}
