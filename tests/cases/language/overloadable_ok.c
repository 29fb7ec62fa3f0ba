// Overloads are different functions, and none replaces the library's of the same name.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <stdlib.h>

__attribute__((overloadable)) int kind(int value) {
    return 1;
}

__attribute__((overloadable)) int kind(double value) {
    return 2;
}

__attribute__((overloadable)) int atoi(double value) {
    return 3;
}

int main(void) {
    int (*const of_double)(double) = kind;
    assert(kind(0) == 1 && kind(0.0) == 2 && of_double(0) == 2);
    assert(atoi(0.0) == 3 && atoi("4") == 4);
}
