// Unordered calls of rand do not race.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void* draw(void* unused) {
    assert(rand() >= 0);
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, draw, NULL);
    pthread_create(&threads[1], NULL, draw, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
