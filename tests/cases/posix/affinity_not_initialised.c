// CPU_ZERO is missing.
// expect: sc=uninitialized-read rc11=uninitialized-read
#define _GNU_SOURCE
#include <pthread.h>

int main(void) {
    cpu_set_t set;
    set.__bits[0] = 1;
    pthread_setaffinity_np(pthread_self(), sizeof set, &set); // BUG
}
