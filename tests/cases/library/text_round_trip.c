// Every value of a shared number gets through snprintf and sscanf.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int level;

static void* raise_level(void* unused) {
    level = 5;
    level = 100;
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, raise_level, NULL);
    char text[16];
    int seen = level, parsed = -1;
    snprintf(text, sizeof text, "n=%d", seen);
    sscanf(text, "n=%d", &parsed);
    assert(parsed != 5); // BUG
    pthread_join(threads[0], NULL);
}
