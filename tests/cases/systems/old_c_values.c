// What GCC 12 builds with a warning gives the values that its build gives.
// expect: sc=verified rc11=verified
#include <assert.h>

static counter = 2;
int total;

static twice(x) {
    return 2 * x;
}

static void nothing(void) {
    return total++;
}

static long first(long* numbers) {
    return *numbers;
}

int main() {
    long number = 7;
    long address = &number;
    long (*reader)(void*) = first;
    add(twice(counter));
    nothing();
    assert(total == 5 && reader(address) == 7 && later(3) == 4);
    assert(strlen("old") == 3 && atoi("12") == 12);
    free(malloc(4));
}

void add(int amount) {
    total += amount;
}

later(n) short n;
{
    if (n < 0) {
        return;
    }
    return n + 1;
}
