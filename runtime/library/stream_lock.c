/* A stream's lock is recursive. Output calls do not take it, as their order is of no interest. */
#include "mutex.h"
#include "stream.h"

static struct plait_mutex locks[] = {{.kind = PLAIT_MUTEX_RECURSIVE},
                                     {.kind = PLAIT_MUTEX_RECURSIVE},
                                     {.kind = PLAIT_MUTEX_RECURSIVE}};

void flockfile(const struct stream* stream) {
    pthread_mutex_lock(&locks[stream->descriptor]);
}

int ftrylockfile(const struct stream* stream) {
    return pthread_mutex_trylock(&locks[stream->descriptor]);
}

void funlockfile(const struct stream* stream) {
    if (pthread_mutex_unlock(&locks[stream->descriptor]) != 0) {
        __plait_violation(PLAIT_LOCK_MISUSE, "unlock of a stream that the thread has not locked");
    }
}
