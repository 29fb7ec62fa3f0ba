// A reader keeps the first value that it saw. Some order of the calls always explains that, but
// not one in which they keep their order in time, or in happens-before.
// expect: sc=not-linearizable tso=not-linearizable rc11=not-linearizable
// says: read() in thread 2 returns 1, but it could only return 2
#include <plait/linearizable.h>
#include <stdatomic.h>
#include <stdlib.h>

struct cell {
    atomic_long value;
    long copies[2];
};

static void *create(void) {
    struct cell *cell = calloc(1, sizeof *cell);
    cell->value = 1;
    return cell;
}

static long write_two(void *structure, long unused) {
    struct cell *cell = structure;
    cell->value = cell->copies[plait_thread_index()] = 2;
    return PLAIT_NOTHING;
}

static long read_copy(void *structure, long unused) {
    struct cell *cell = structure;
    long *copy = &cell->copies[plait_thread_index()];
    return *copy ? *copy : (*copy = cell->value);
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create, .destroy = free,
        .operations = {{.name = "write", .call = write_two, .thread = 1},
                       {.name = "read", .call = read_copy, .thread = 2}}});
}
