/* A stream's lock is recursive. Output calls wait for it but do not take it, as their order is of
 * no interest. */
#include "mutex.h"
#include "stream.h"

static struct plait_mutex locks[] = {{.kind = PLAIT_MUTEX_RECURSIVE},
                                     {.kind = PLAIT_MUTEX_RECURSIVE},
                                     {.kind = PLAIT_MUTEX_RECURSIVE}};

static void set_holder(const struct stream* stream, plait_word holder) {
    __plait_cell_store(STREAM_HOLDER(stream->descriptor), holder, __ATOMIC_RELAXED);
}

void flockfile(const struct stream* stream) {
    pthread_mutex_lock(&locks[stream->descriptor]);
    set_holder(stream, OWN_BIT);
}

int ftrylockfile(const struct stream* stream) {
    int error = pthread_mutex_trylock(&locks[stream->descriptor]);
    if (!error) {
        set_holder(stream, OWN_BIT);
    }
    return error;
}

void funlockfile(const struct stream* stream) {
    struct plait_mutex* lock = &locks[stream->descriptor];
    if (!__plait_holds(lock)) {
        __plait_violation(PLAIT_LOCK_MISUSE, "unlock of a stream that the thread has not locked");
    }
    if (lock->relocks == 0) {
        set_holder(stream, 0);
    }
    pthread_mutex_unlock(lock);
}
