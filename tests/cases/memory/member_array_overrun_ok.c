// An index into a member array is checked first; the address just past its end is no access.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static struct {
    atomic_int slots[2];
    atomic_int used;
} journal;

static void *append(void *arg)
{
    if (atomic_load(&journal.used) < 2) {
        int i = atomic_fetch_add(&journal.used, 1);
        if (i < 2)
            atomic_store(&journal.slots[i], 7);
    }
    return &journal.slots[2];
}

int main(void)
{
    pthread_t t[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&t[i], NULL, append, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
    return 0;
}
