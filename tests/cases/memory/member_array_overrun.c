// An index one too large stays inside its struct, and lands on the next member.
// expect: sc=invalid-access tso=invalid-access rc11=invalid-access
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
        atomic_store(&journal.slots[i], 7); // BUG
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
