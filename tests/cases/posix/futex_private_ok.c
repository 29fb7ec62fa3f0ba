// A private wake-up reaches a private waiter, and a misaligned word is an error.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <errno.h>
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
    syscall(SYS_futex, &ready, FUTEX_WAKE_PRIVATE, 1);
    pthread_join(thread, NULL);
    assert(syscall(SYS_futex, (char*)&ready + 1, FUTEX_WAKE, 1) == -1 && errno == EINVAL);
    return 0;
}
