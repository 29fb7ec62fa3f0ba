// A computed goto enters the block anew, and skips the declaration of an array.
// expect: sc=uninitialized-read rc11=uninitialized-read
#include <assert.h>

int main(void) {
    void* const landings[] = {&&first, &&second};
    for (int i = 0; i < 2; i++) {
        goto* landings[i];
        {
        first:;
            int values[1] = {1};
        second:
            assert(values[0] == 1);  // BUG
        }
    }
}
