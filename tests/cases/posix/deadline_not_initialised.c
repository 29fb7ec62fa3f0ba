// Only the nanoseconds of a deadline are set.
// expect: sc=uninitialized-read rc11=uninitialized-read
#include <semaphore.h>
#include <time.h>

int main(void) {
    sem_t permits;
    sem_init(&permits, 0, 0);
    struct timespec deadline;
    deadline.tv_nsec = 0;
    sem_timedwait(&permits, &deadline); // BUG
}
