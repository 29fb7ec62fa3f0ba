// A shared value gets through a floating conversion and strtod.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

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
    snprintf(text, sizeof text, "%.1f", level / 2.0);
    assert(strtod(text, NULL) != 2.5); // BUG
    pthread_join(threads[0], NULL);
}
