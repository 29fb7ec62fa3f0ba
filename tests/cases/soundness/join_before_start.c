// A thread can be joined as soon as its handle is stored.
// expect: sc=verified tso=verified rc11=verified
// flags: --no-races
#include <pthread.h>
#include <stdatomic.h>

static pthread_t t;

static void* idle(void* arg) {
    return NULL;
}

static void* joiner(void* arg) {
    pthread_t h = __atomic_load_n(&t, __ATOMIC_SEQ_CST);
    if (h)
        pthread_join(h, NULL);
    return NULL;
}

int main(void) {
    pthread_t j;
    pthread_create(&j, NULL, joiner, NULL);
    pthread_create(&t, NULL, idle, NULL);
    pthread_join(j, NULL);
    return 0;
}
