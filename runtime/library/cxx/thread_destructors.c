/* The destructors of thread-local objects. */
#include "../exit.h"
#include "../model.h"

struct destructor {
    struct destructor* older;
    void (*function)(void*);
    void* object;
};

static _Thread_local struct destructor* newest_destructor;

int __cxa_thread_atexit(void (*function)(void*), void* object, void* library) {
    (void)library;
    struct destructor* added =
        __plait_allocate(sizeof *added, PLAIT_MALLOC_ALIGNMENT, PLAIT_NOT_FROM_MALLOC);
    added->older = newest_destructor;
    added->function = function;
    added->object = object;
    newest_destructor = added;
    return 0;
}

/* A destructor may make further objects. */
void __plait_destroy_thread_locals(void) {
    for (struct destructor* next; (next = newest_destructor);) {
        newest_destructor = next->older;
        next->function(next->object);
        __plait_free(next, PLAIT_NOT_FROM_MALLOC);
    }
}
