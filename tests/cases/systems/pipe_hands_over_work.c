// Two workers take pointers from a pipe until its end. Each write happens before its read.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2];
static int jobs[2];

static void* work(void* unused) {
    for (int* job; read(ends[0], &job, sizeof job) == sizeof job;) *job += 1;
    return 0;
}

int main(void) {
    assert(pipe(ends) == 0);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, work, 0);
    for (int* job = jobs; job < jobs + 2; job++) {
        *job = 5;
        assert(write(ends[1], &job, sizeof job) == sizeof job);
    }
    close(ends[1]);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
    assert(jobs[0] == 6 && jobs[1] == 6);
}
