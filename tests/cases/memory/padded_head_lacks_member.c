// Only the padding of an atomic struct may be uninitialised.
// expect: sc=uninitialized-read rc11=uninitialized-read
#include <stdlib.h>

struct head {
    void* node;
    int tag;
};

int main(void) {
    struct head *head = malloc(sizeof *head), empty = {NULL, 0}, last;
    head->node = NULL;
    __atomic_exchange(head, &empty, &last, __ATOMIC_SEQ_CST);  // BUG
    return 0;
}
