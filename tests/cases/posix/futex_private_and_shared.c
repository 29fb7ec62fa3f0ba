// Linux keeps private and shared waiters of one word apart, so this wake-up is lost.
// expect: sc=deadlock rc11=deadlock
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_uint ready;

static void* waiter(void* unused) {
    while (!ready) {
        syscall(SYS_futex, &ready, FUTEX_WAIT_PRIVATE, 0, NULL);
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, waiter, NULL);
    ready = 1;
    syscall(SYS_futex, &ready, FUTEX_WAKE, 1);
    pthread_join(thread, NULL);
    return 0;
}
