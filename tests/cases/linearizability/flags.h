/* A set of two keys, with a flag for each. SET and GET are its memory orders. */
#include <plait/linearizable.h>
#include <stdatomic.h>
#include <stdlib.h>

static void *create(void) {
    return calloc(3, sizeof(atomic_int));
}

static long add(void *flags, long key) {
    atomic_store_explicit((atomic_int *)flags + key, 1, SET);
    return PLAIT_NOTHING;
}

static long contains(void *flags, long key) {
    return atomic_load_explicit((atomic_int *)flags + key, GET);
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create, .destroy = free,
        .operations = {{.name = "add", .call = add, .arguments = 2},
                       {.name = "contains", .call = contains, .arguments = 2}}});
}
