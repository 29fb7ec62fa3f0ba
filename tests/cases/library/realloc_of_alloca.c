// Memory from alloca is not the allocator's to move.
// expect: sc=invalid-access rc11=invalid-access
#include <alloca.h>
#include <stdlib.h>

int main(void) {
    void* volatile block = alloca(8);
    exit(realloc(block, 16) == NULL);  // BUG
}
