// Retiring a null pointer does nothing, least of all to the history.
// expect: sc=verified
#include <genmc.h>
#include <plait/linearizable.h>
#include <stdatomic.h>
static atomic_long count;

static void *create(void) {
    count = 0;
    return &count;
}

static long next(void *counter, long unused) {
    __VERIFIER_hp_retire(NULL);
    return ++count;
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = 2, .create = create, .operations = {{.name = "next", .call = next}}});
}
