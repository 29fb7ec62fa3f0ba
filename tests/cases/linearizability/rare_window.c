// A reader sees the wrong sum only between the first two steps of a call. Without random runs, the
// search has to find that.
// expect: sc=not-linearizable
// flags: --no-warmup
#include <plait/linearizable.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_long total;

static void *create(void) {
    total = 0;
    return NULL;
}

static long add_two(void *unused, long no_argument) {
    total++;
    total++;
    return PLAIT_NOTHING;
}

static long get(void *unused, long no_argument) {
    return total;
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 1, .create = create,
        .operations = {{.name = "add_two", .call = add_two}, {.name = "get", .call = get}}});
}
