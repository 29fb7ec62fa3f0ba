// A case skips the declaration, so the second pass has a new variable.
// expect: sc=uninitialized-read rc11=uninitialized-read
#include <assert.h>

int main(void) {
    for (int i = 0; i < 2; i++) {
        switch (i) {
            case 0:; int value = 1;
            case 1: assert(value == 1);  // BUG
        }
    }
}
