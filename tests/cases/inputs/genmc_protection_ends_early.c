// The block is read after its protection has ended.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <assert.h>
#include <genmc.h>
#include <stdatomic.h>
static int *_Atomic shared;

static int *make(void)
{
    int *block = malloc(sizeof *block);
    __VERIFIER_final_write(*block = 1);
    return block;
}

static void *replacer(void *arg)
{
    __VERIFIER_hp_retire(atomic_exchange(&shared, make()));
    return arg;
}

static void *reader(void *arg)
{
    __VERIFIER_hp_t *hazard = __VERIFIER_hp_alloc();
    int *block = __VERIFIER_hp_protect(hazard, &shared);
    __VERIFIER_hp_free(hazard);
    assert(*block == 1); // BUG
    return arg;
}

int main(void)
{
    shared = make();
    __VERIFIER_thread_t first = __VERIFIER_spawn(reader, NULL);
    __VERIFIER_thread_t second = __VERIFIER_spawn_symmetric(reader, NULL, first);
    replacer(NULL);
    __VERIFIER_join(first);
    __VERIFIER_join_symmetric(second);
}
