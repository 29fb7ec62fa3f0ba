// RC11 does not say what atomics of different sizes do to each other.
// expect: sc=verified rc11=refused
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

static union {
    uint64_t whole;
    uint32_t halves[2];
} word;

static void *writer(void *arg)
{
    __atomic_store_n(&word.halves[0], 1, __ATOMIC_RELAXED);
    __atomic_store_n(&word.halves[1], 1, __ATOMIC_RELAXED);
    return NULL;
}

static void *reader(void *arg)
{
    assert(__atomic_load_n(&word.whole, __ATOMIC_RELAXED) != (uint64_t)1 << 32);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, writer, NULL);
    pthread_create(&t[1], NULL, reader, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
