// Nobody else writes the word, so only the compare-and-swap is parted from the store before it.
// flags: --weak-cas-failures
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int word, flag, gate;

static void *set(void *arg)
{
    word = (int)(long)arg;
    return arg;
}

static void *raise_word(void *arg)
{
    flag = 1;
    int seen;
    do {
        seen = word;
    } while (!atomic_compare_exchange_weak(&word, &seen, seen + 10));
    return arg;
}

static void *watch(void *arg)
{
    // The runs that grow the graph do not get through here by chance.
    for (int i = 1; i <= 4; i++)
        if (gate != i)
            return arg;
    int raised = flag, before = word, after = word;
    assert(!(raised & (before < 10) & (after >= 10)));
    return arg;
}

static void *count(void *arg)
{
    for (int i = 1; i <= 4; i++)
        gate = i;
    return arg;
}

int main(void)
{
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, set, (void *)1);
    pthread_create(&threads[1], NULL, set, (void *)2);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    pthread_create(&threads[0], NULL, raise_word, NULL);
    pthread_create(&threads[1], NULL, watch, NULL);
    pthread_create(&threads[2], NULL, count, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}
