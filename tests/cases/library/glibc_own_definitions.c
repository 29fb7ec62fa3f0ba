// A program's own functions replace the models of those names, and leave the others working.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <stdio.h>
#include <sys/syscall.h>

long syscall(long number, ...);

static int writes;

void write(void) {
    writes++;
}

long gettid(void) {
    return syscall(SYS_gettid);
}

int rand(void) {
    return 4;
}

int main(void) {
    write();
    assert(fwrite("a\n", 1, 2, stdout) == 2 && writes == 1);
    assert(gettid() > 0 && rand() == 4);
}
