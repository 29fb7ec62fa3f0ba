// A lock-free hash set with linear probing, in which keys collide. A key keeps the slot that it
// has claimed, and a flag there says whether it is in the set.
// expect: sc=verified
#include <plait/linearizable.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { SLOTS = 4 };

struct slot {
    atomic_long key;
    atomic_bool is_present;
};

static void *create(void)
{
    return calloc(SLOTS, sizeof(struct slot));
}

static struct slot *find(struct slot *slots, long key, bool claims)
{
    for (int i = 0; i < SLOTS; i++) {
        struct slot *slot = &slots[(key / SLOTS + i) % SLOTS];
        long found = slot->key;

        if (found == 0 && !claims)
            return NULL;
        if (found == 0 && atomic_compare_exchange_strong(&slot->key, &found, key))
            return slot;
        if (found == key)
            return slot;
    }
    return NULL;
}

static long add(void *set, long key)
{
    struct slot *slot = find(set, key, true);

    return slot && !atomic_exchange(&slot->is_present, true);
}

static long erase(void *set, long key)
{
    struct slot *slot = find(set, key, false);

    return slot && atomic_exchange(&slot->is_present, false);
}

static long contains(void *set, long key)
{
    struct slot *slot = find(set, key, false);

    return slot && slot->is_present;
}

int main(void)
{
    plait_check_linearizable(&(struct plait_test){
        .threads = 3, .calls = 2, .create = create, .destroy = free,
        .operations = {{.name = "add", .call = add, .arguments = 2},
                       {.name = "erase", .call = erase, .arguments = 2},
                       {.name = "contains", .call = contains, .arguments = 2}}});
}
