// An allocator that asks for huge pages has to fall back on small ones.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <errno.h>
#include <sys/mman.h>

int main(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    assert(mmap(0, 1 << 21, PROT_READ, flags | MAP_HUGETLB, -1, 0) == MAP_FAILED);
    assert(errno == ENOMEM);
    assert(mmap(0, 1 << 21, PROT_READ, flags, -1, 0) != MAP_FAILED);
}
