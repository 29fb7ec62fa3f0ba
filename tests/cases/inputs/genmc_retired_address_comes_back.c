// A new block at a retired address can be protected, and a pointer from before does not lead to it.
// expect: sc=verified tso=verified rc11=verified
// flags: --reuse-addresses
#include <assert.h>
#include <genmc.h>
#include <stdatomic.h>
static int *_Atomic shared;

static int *make(void)
{
    int *block = malloc(sizeof *block);
    *block = 1;
    return block;
}

static void *reader(void *arg)
{
    __VERIFIER_hp_t *hazard = __VERIFIER_hp_alloc();
    int *block = __VERIFIER_hp_protect(hazard, &shared);
    assert(!block || *block == 1);
    __VERIFIER_hp_free(hazard);
    return arg;
}

int main(void)
{
    shared = make();
    __VERIFIER_thread_t thread = __VERIFIER_spawn(reader, NULL);
    __VERIFIER_hp_retire(atomic_exchange(&shared, NULL));
    shared = make();
    __VERIFIER_hp_retire(atomic_exchange(&shared, NULL));
    __VERIFIER_join(thread);
}
