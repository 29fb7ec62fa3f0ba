// The padding of an atomic object, and the rest of a union, need not be initialised.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <stdlib.h>

struct head {
    void* node;
    int tag;
};

static _Atomic union word {
    char byte;
    long whole;
} word;

int main(void) {
    struct head *shared = malloc(sizeof *shared), seen;
    shared->node = NULL;
    shared->tag = 0;
    __atomic_load(shared, &seen, __ATOMIC_SEQ_CST);
    assert(seen.tag == 0);

    union word part;
    part.byte = 1;
    word = part;
    return 0;
}
