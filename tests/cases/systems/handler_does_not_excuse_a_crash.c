// A handler for SIGSEGV does not make a null pointer right.
// expect: sc=invalid-access rc11=invalid-access
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

int* nothing;

int main(void) {
    signal(SIGSEGV, _exit);
    return *nothing; // BUG
}
