// Two threads add to every counter of a 21-byte object, with the generic builtins.
#include <assert.h>
#include <pthread.h>

static struct counters {
    char each[21];
} shared;

static void* add(void* unused) {
    struct counters old, new;
    __atomic_load(&shared, &old, __ATOMIC_RELAXED);
    do {
        assert(old.each[0] == old.each[20]);
        new = old;
        new.each[0]++;
        new.each[20]++;
#ifdef STORES
        __atomic_store(&shared, &new, __ATOMIC_SEQ_CST);
    } while (0);
#else
    } while (!__atomic_compare_exchange(&shared, &old, &new, 1, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED));
#endif
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, add, NULL);
    pthread_create(&threads[1], NULL, add, NULL);
#ifdef PEEKS
    assert(shared.each[18] == 0);
#endif
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    assert(shared.each[0] == 2 && shared.each[20] == 2);
}
