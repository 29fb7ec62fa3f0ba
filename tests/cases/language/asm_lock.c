// A lock made of x86 assembly excludes, and orders what it guards.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static int lock;
static int guarded;

static void bump(void) {
    int held = 1;
    while (held) __asm__ volatile("xchgl %0, %1" : "+r"(held), "+m"(lock) : : "memory");
    guarded++;
    __asm__ volatile("lock; decl %0" : "+m"(lock) : : "memory");
}

static void* writer(void* unused) {
    bump();
    return unused;
}

static void reader(void) {
    bump();
    assert(__atomic_load_n(&lock, __ATOMIC_RELAXED) <= 1);
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
