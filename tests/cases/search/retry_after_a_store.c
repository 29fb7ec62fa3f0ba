// Nobody else writes the word, so only the compare-and-swap is parted from the store before it.
// flags: --weak-cas-failures
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int word, flag;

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
    int raised = flag, before = word, after = word;
    assert(!(raised & (before < 10) & (after >= 10)));
    return arg;
}

static void run_both(void *(*first)(void *), void *(*second)(void *))
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, first, (void *)1);
    pthread_create(&threads[1], NULL, second, (void *)2);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

int main(void)
{
    run_both(set, set);
    run_both(raise_word, watch);
}
