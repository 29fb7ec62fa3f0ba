/* A stream's lock is recursive. */
#include "mutex.h"
#include "stream.h"

static struct plait_mutex locks[] = {{.kind = PLAIT_MUTEX_RECURSIVE},
                                     {.kind = PLAIT_MUTEX_RECURSIVE},
                                     {.kind = PLAIT_MUTEX_RECURSIVE}};

/* Always 0: they are there for accesses to race on. */
static char stream_buffers[STANDARD_ERROR + 1];

void __plait_use_stream_unlocked(int descriptor) {
    stream_buffers[descriptor] = 0;
}

void __plait_enter_stream(int descriptor) {
    pthread_mutex_lock(&locks[descriptor]);
    __plait_use_stream_unlocked(descriptor);
}

void __plait_leave_stream(int descriptor) {
    pthread_mutex_unlock(&locks[descriptor]);
}

void flockfile(const struct stream* stream) {
    pthread_mutex_lock(&locks[stream->descriptor]);
}

int ftrylockfile(const struct stream* stream) {
    return pthread_mutex_trylock(&locks[stream->descriptor]);
}

void funlockfile(const struct stream* stream) {
    struct plait_mutex* lock = &locks[stream->descriptor];
    if (!__plait_holds(lock)) {
        LOCK_MISUSE("unlock of a stream that the thread has not locked");
    }
    pthread_mutex_unlock(lock);
}
