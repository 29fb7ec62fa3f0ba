// Each call writes `signgam`.
// expect: sc=data-race rc11=data-race
#include <math.h>
#include <pthread.h>

static void* run(void* unused) {
    double value = 2.5;
    lgamma(value); // BUG
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    run(NULL);
    pthread_join(thread, NULL);
}
