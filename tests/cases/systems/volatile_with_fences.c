// READ_ONCE and WRITE_ONCE between fences pass a message, as relaxed atomics would.
// expect: sc=verified tso=verified rc11=verified
// flags: --volatile relaxed
#include <assert.h>
#include <pthread.h>

#define ONCE(x) (*(volatile __typeof__(x)*)&(x))

static int message, ready;

static void* sender(void* unused) {
    message = 42;
    __sync_synchronize();
    ONCE(ready) = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, sender, 0);
    while (!ONCE(ready)) {
    }
    __asm__ volatile("mfence" ::: "memory");
    assert(message == 42);
    pthread_join(thread, 0);
}
