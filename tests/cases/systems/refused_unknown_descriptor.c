// A number that no model gave out may be a file's.
// expect: sc=refused rc11=refused
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

int main(void) {
    int ends[2];
    assert(pipe(ends) == 0);
    return write(9, "x", 1);
}
