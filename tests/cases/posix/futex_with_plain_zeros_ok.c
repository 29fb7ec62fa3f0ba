// Programs pass the integer 0 to `syscall` for a null timeout.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void) {
    int word = 1;
    assert(syscall(SYS_futex, &word, FUTEX_WAIT, 0, 0, 0, 0) == -1 && errno == EAGAIN);
    return 0;
}
