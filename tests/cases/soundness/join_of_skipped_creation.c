// Creation and join have conditions of their own, which disagree for one value.
// expect: sc=crash tso=crash rc11=crash
#include <pthread.h>
#include <stdatomic.h>

static atomic_int level;
static pthread_t helper;

static void* counter(void* arg) {
    for (int i = 1; i <= 6; i++)
        atomic_store(&level, i);
    return NULL;
}

static void* idle(void* arg) {
    return NULL;
}

int main(void) {
    pthread_t counting;
    pthread_create(&counting, NULL, counter, NULL);
    int seen = atomic_load(&level);
    if ((seen != 0) & (seen != 3))
        pthread_create(&helper, NULL, idle, NULL);
    if (seen)
        pthread_join(helper, NULL);
    return 0;
}
