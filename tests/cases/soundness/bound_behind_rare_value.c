// Only one value lets the loop pass its bound, and that must not read as a proof.
// expect: sc=incomplete tso=incomplete rc11=incomplete
// flags: --unroll 4 --no-cycles
#include <pthread.h>
#include <stdatomic.h>

static atomic_int level, rounds;

static void* counter(void* arg) {
    for (int i = 1; i <= 4; i++)
        atomic_store(&level, i);
    return NULL;
}

static void* looper(void* arg) {
    int limit = 8 * (atomic_load(&level) == 3);
    for (int i = 0; i < limit; i++)
        atomic_fetch_add(&rounds, 1);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, looper, NULL);
    pthread_create(&threads[1], NULL, counter, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
