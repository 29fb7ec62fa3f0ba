// A loop whose futex waits can only time out never ends.
// expect: sc=livelock tso=livelock rc11=livelock
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_int gate;

static void* idle(void* unused) {
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, idle, NULL);
    struct timespec timeout = {1, 0};
    while (gate == 0) {
        syscall(SYS_futex, &gate, FUTEX_WAIT_PRIVATE, 0, &timeout, NULL, 0);
    }
    pthread_join(threads[0], NULL);
}
