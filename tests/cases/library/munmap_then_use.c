// A mapping is dead after munmap.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <stddef.h>
#include <sys/mman.h>

int main(void) {
    char* page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(page, 4096);
    return page[0]; // BUG
}
