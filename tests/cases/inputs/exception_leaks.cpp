// The second `new` throws past the first block's only pointer.
// expect: sc=leak
// flags: --leaks --allocation-failures 1
#include <new>

int main()
{
    try {
        int *first = new int; // BUG
        int *second = new int;
        delete first;
        delete second;
    } catch (const std::bad_alloc &) {
    }
}
