// Nobody sets the flag, but each loop has a count of its own, which the solver can follow alone.
// expect: sc=verified rc11=verified
// flags: --engine sat
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int stop;
static int steps;

static int has_more(void) { return !stop && steps < 100; }

static void* work(void* unused) {
    for (unsigned char index = 0; index < 50 && !stop; index++) {
        steps++;
    }
    int calls = 0;
    while (has_more()) {
        steps++;
        calls++;
    }
    int done = 0;
    for (int count = 0; !done; count++) {
        if (count == 70) {
            done = 1;
        }
        steps++;
    }
    assert(calls == 50 && steps == 171);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
}
