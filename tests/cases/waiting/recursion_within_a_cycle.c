// The schedule decides the depth, from within a loop that polls.
// expect: sc=incomplete rc11=incomplete
// flags: --unroll 3
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready, done, visitors;

static void attempt(void) {
    int is_ready;
    do {
        visitors++;
        is_ready = ready;
        visitors--;
        if (is_ready && !done) {
            attempt();
        }
    } while (!is_ready);
}

static void* finish(void* unused) {
    ready = 1;
    done = visitors >= 0;
    return unused;
}

int main(void) {
    pthread_t finisher;
    pthread_create(&finisher, NULL, finish, NULL);
    attempt();
    pthread_join(finisher, NULL);
}
