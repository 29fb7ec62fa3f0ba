/* ThreadSanitizer's annotations. None is a fence: they change what races, and nothing that a
 * thread can see. */
#include "model.h"

/* A report lists the calls of such a function, since they may hide a race. */
#define TRUSTED __attribute__((annotate("plait.annotation")))

/* The accesses within these bytes race with nothing from now on. */
void __plait_tolerate_bytes(const void* address, size_t size);
/* Begins or ends a stretch in which the caller's accesses race with nothing. These nest. */
void __plait_tolerate_accesses(_Bool constant_begins);

enum { READ_LOCK = 1 << 3, TRY_LOCK_FAILED = 1 << 5, RECURSIVE_UNLOCK = 1 << 7 };

/* Keys that no lock of the library's has. Readers release to the second, which only writers
 * acquire. */
static void* order_key(const void* address, _Bool of_readers) {
    return (void*)((unsigned long)address ^ (2UL + of_readers) << 59);
}

static void acquire(const void* address, _Bool of_readers) {
    __plait_cell_load(order_key(address, of_readers), __ATOMIC_ACQUIRE | PLAIT_UNFENCED);
}

/* An update, so that an acquire follows all earlier releases. */
static void release(const void* address, _Bool of_readers) {
    __plait_cell_add(order_key(address, of_readers), PLAIT_IF_CLEAR, 0, 0,
                     __ATOMIC_RELEASE | PLAIT_UNFENCED);
}

static void acquire_lock(const void* lock, _Bool writes) {
    acquire(lock, 0);
    if (writes) {
        acquire(lock, 1);
    }
}

/* ---- <sanitizer/tsan_interface.h> ---- */

TRUSTED void __tsan_acquire(void* address) {
    acquire(address, 0);
}

TRUSTED void __tsan_release(void* address) {
    release(address, 0);
}

#define BRACKET(name, begins)              \
    TRUSTED void name(void) {              \
        __plait_tolerate_accesses(begins); \
    }

#define NOTHING(name) \
    void name(void) {}

BRACKET(__tsan_ignore_thread_begin, 1)
BRACKET(__tsan_ignore_thread_end, 0)
BRACKET(__tsan_mutex_pre_lock, 1)
BRACKET(__tsan_mutex_post_unlock, 0)
BRACKET(__tsan_mutex_pre_signal, 1)
BRACKET(__tsan_mutex_post_signal, 0)
BRACKET(__tsan_mutex_pre_divert, 0)
BRACKET(__tsan_mutex_post_divert, 1)

TRUSTED void __tsan_mutex_post_lock(void* lock, unsigned flags) {
    __plait_tolerate_accesses(0);
    if (!(flags & TRY_LOCK_FAILED)) {
        acquire_lock(lock, !(flags & READ_LOCK));
    }
}

/* The number of levels that it unlocks only ever comes back to `__tsan_mutex_post_lock`. */
TRUSTED int __tsan_mutex_pre_unlock(void* lock, unsigned flags) {
    release(lock, (flags & READ_LOCK) != 0);
    __plait_tolerate_accesses(1);
    return (flags & RECURSIVE_UNLOCK) != 0;
}

NOTHING(__tsan_mutex_create)
NOTHING(__tsan_mutex_destroy)
NOTHING(__tsan_check_no_mutexes_held)
NOTHING(__tsan_flush_memory)

/* These stand for accesses that ThreadSanitizer cannot see. plait sees the accesses themselves. */
NOTHING(__tsan_external_register_header)
NOTHING(__tsan_external_assign_tag)
NOTHING(__tsan_external_read)
NOTHING(__tsan_external_write)

void* __tsan_external_register_tag(const char* object_type) {
    return (void*)object_type;
}

/* ---- The dynamic annotations, each of which takes a file and a line first ---- */

#define DYNAMIC(name, action, ...)                               \
    TRUSTED void name(const char* file, int line, __VA_ARGS__) { \
        (void)file;                                              \
        (void)line;                                              \
        action;                                                  \
    }

DYNAMIC(AnnotateHappensBefore, release(address, 0), void* address)
DYNAMIC(AnnotateHappensAfter, acquire(address, 0), void* address)
DYNAMIC(WTFAnnotateHappensBefore, release(address, 0), void* address)
DYNAMIC(WTFAnnotateHappensAfter, acquire(address, 0), void* address)
DYNAMIC(AnnotateRWLockAcquired, acquire_lock(lock, writes), void* lock, int writes)
DYNAMIC(AnnotateRWLockReleased, release(lock, !writes), void* lock, int writes)
DYNAMIC(AnnotateBenignRace, __plait_tolerate_bytes(address, 1), void* address)
DYNAMIC(AnnotateBenignRaceSized, __plait_tolerate_bytes(address, size), void* address, size_t size)
DYNAMIC(WTFAnnotateBenignRaceSized, __plait_tolerate_bytes(address, size), void* address,
        size_t size)

/* As in ThreadSanitizer, either pair ignores reads and writes alike. */
BRACKET(AnnotateIgnoreReadsBegin, 1)
BRACKET(AnnotateIgnoreReadsEnd, 0)
BRACKET(AnnotateIgnoreWritesBegin, 1)
BRACKET(AnnotateIgnoreWritesEnd, 0)

/* Synchronisation that the program really has always counts. */
NOTHING(AnnotateIgnoreSyncBegin)
NOTHING(AnnotateIgnoreSyncEnd)

/* ThreadSanitizer takes no order from these either. */
NOTHING(AnnotateCondVarSignal)
NOTHING(AnnotateCondVarSignalAll)
NOTHING(AnnotateCondVarWait)
NOTHING(AnnotateEnableRaceDetection)
NOTHING(AnnotateExpectRace)
NOTHING(AnnotateFlushExpectedRaces)
NOTHING(AnnotateFlushState)
NOTHING(AnnotateMemoryIsInitialized)
NOTHING(AnnotateMemoryIsUninitialized)
NOTHING(AnnotateMutexIsNotPHB)
NOTHING(AnnotateMutexIsUsedAsCondVar)
NOTHING(AnnotateNewMemory)
NOTHING(AnnotateNoOp)
NOTHING(AnnotatePCQCreate)
NOTHING(AnnotatePCQDestroy)
NOTHING(AnnotatePCQGet)
NOTHING(AnnotatePCQPut)
NOTHING(AnnotatePublishMemoryRange)
NOTHING(AnnotateRWLockCreate)
NOTHING(AnnotateRWLockCreateStatic)
NOTHING(AnnotateRWLockDestroy)
NOTHING(AnnotateThreadName)
NOTHING(AnnotateTraceMemory)
NOTHING(AnnotateUnpublishMemoryRange)

int RunningOnValgrind(void) {
    return 0;
}
