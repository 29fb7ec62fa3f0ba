// expect: sc=assertion
// The result of a wake depends on the bits of the sleepers, so those must not become a count.
#include <assert.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int is_open;

static void *sleeper(void *arg)
{
    syscall(SYS_futex, &is_open, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0);
    return arg;
}

int main(void)
{
    pthread_t first, second;
    pthread_create(&first, NULL, sleeper, NULL);
    pthread_create(&second, NULL, sleeper, NULL);
    is_open = 1;
    long woken = syscall(SYS_futex, &is_open, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    assert(woken < 2);
    return 0;
}
