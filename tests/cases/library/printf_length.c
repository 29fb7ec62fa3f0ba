// printf's result depends on the number that it prints.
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
    assert(printf("%d", level) != 3); // BUG
    pthread_join(threads[0], NULL);
}
