// POSIX would return an error for a recursive mutex, but C11 leaves this undefined.
// expect: sc=lock-misuse rc11=lock-misuse
#include <threads.h>

int main(void) {
    mtx_t mutex;
    cnd_t condition;
    mtx_init(&mutex, mtx_plain | mtx_recursive);
    cnd_init(&condition);
    cnd_wait(&condition, &mutex);  // BUG
    return 0;
}
