// Only munmap releases a mapping.
// expect: sc=invalid-access rc11=invalid-access
#include <stdlib.h>
#include <sys/mman.h>

int main(void) {
    free(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    return 0;
}
