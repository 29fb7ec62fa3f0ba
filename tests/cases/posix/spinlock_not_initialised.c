// A spinlock has no static initialiser.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>

static pthread_spinlock_t lock;

int main(void) {
    pthread_spin_lock(&lock); // BUG
}
