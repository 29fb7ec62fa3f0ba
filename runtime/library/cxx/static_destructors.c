/* The destructors of static objects take their turn among the exit handlers. */
#include "../model.h"

int on_exit(void (*function)(int, void*), void* argument);

struct static_object {
    void (*destructor)(void*);
    void* address;
};

static void destroy(int status, void* untyped) {
    (void)status;
    struct static_object* object = untyped;
    object->destructor(object->address);
}

int __cxa_atexit(void (*destructor)(void*), void* address, void* library) {
    (void)library;
    struct static_object* object =
        __plait_allocate(sizeof *object, PLAIT_MALLOC_ALIGNMENT, PLAIT_NOT_FROM_MALLOC);
    object->destructor = destructor;
    object->address = address;
    return on_exit(destroy, object);
}
