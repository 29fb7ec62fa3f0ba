// Unlike rand, the rand48 family has no lock.
// expect: sc=data-race rc11=data-race
#include <pthread.h>
#include <stdlib.h>

static void* draw(void* arg) {
    drand48();  // BUG
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, draw, NULL);
    pthread_create(&threads[1], NULL, draw, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
