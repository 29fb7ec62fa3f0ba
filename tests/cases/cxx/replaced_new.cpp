// The forms that a program does not replace call those that it does.
// expect: sc=verified rc11=verified
#include <cassert>
#include <cstdlib>
#include <new>

static int made, freed;

void* operator new(std::size_t size) {
    ++made;
    return std::malloc(size);
}

void operator delete(void* block) noexcept {
    ++freed;
    std::free(block);
}

int main() {
    delete new int;
    delete[] new (std::nothrow) int[2];
    assert(made == 2 && freed == 2);
}
