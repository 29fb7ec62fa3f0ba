// Whether there are huge pages depends on the machine.
// expect: sc=refused
#include <stddef.h>
#include <sys/mman.h>

int main(void) {
    mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB, -1, 0);
}
