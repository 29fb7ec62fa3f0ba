/* Open-addressing table that interns keys, with one mutex per slot.
 * N (at most 32) is the number of threads; each interns two keys of its own and one that
 * it shares with a neighbour. Asserts that each key was new exactly once and can be found.
 * -DBUG looks at a slot and fills it in separate critical sections.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

#define SLOTS 127
#define KEYS 3

static pthread_mutex_t slot_lock[SLOTS];
static int table[SLOTS];
static int added[N];

static int key_of(int thread, int k)
{
    return k == 1 ? 1000 + thread / 2 : 1 + 3 * thread + k;
}

static int home(int key)
{
    return 31 * key % SLOTS;
}

/* Fills the slot if it is vacant, and returns what it held before. */
static int offer(int slot, int key)
{
    pthread_mutex_lock(&slot_lock[slot]);
    int held = table[slot];
#ifdef BUG
    pthread_mutex_unlock(&slot_lock[slot]);
    pthread_mutex_lock(&slot_lock[slot]);
#endif
    if (!held)
        table[slot] = key;
    pthread_mutex_unlock(&slot_lock[slot]);
    return held;
}

/* Returns whether the key is new. */
static int intern(int key)
{
    for (int slot = home(key);; slot = (slot + 1) % SLOTS) {
        int held = offer(slot, key);

        if (!held || held == key)
            return !held;
    }
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    for (int k = 0; k < KEYS; k++)
        added[id] += intern(key_of(id, k));
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int s = 0; s < SLOTS; s++)
        pthread_mutex_init(&slot_lock[s], NULL);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);

    int total = 0;
    for (int i = 0; i < N; i++) {
        total += added[i];
        for (int k = 0; k < KEYS; k++) {
            int was_missing = intern(key_of(i, k));
            assert(!was_missing);
        }
    }
    assert(total == 2 * N + (N + 1) / 2);
    return 0;
}
