// The flag orders nothing, so the read races with the discarding of a page beyond the first.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

static char* arena;
static atomic_int is_purged;

static void* purge(void* unused) {
    madvise(arena, 3 * 4096, MADV_DONTNEED); // BUG
    atomic_store_explicit(&is_purged, 1, memory_order_relaxed);
    return unused;
}

int main(void) {
    arena = mmap(0, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_t thread;
    pthread_create(&thread, 0, purge, 0);
    char byte = 0;
    if (atomic_load_explicit(&is_purged, memory_order_relaxed)) {
        byte = arena[9000]; // BUG
    }
    pthread_join(thread, 0);
    return byte;
}
