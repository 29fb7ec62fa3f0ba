/* What a program can ask about its own code. */
#include "model.h"
#include "text.h"

#define NO_LIBRARIES STAND_IN("No library can be loaded, and dlsym finds no symbol.")
#define NO_FRAMES STAND_IN("A backtrace is empty, and no address has a name.")

#define RTLD_NEXT ((void*)-1)

enum { RTLD_LAZY_OR_NOW = 3 };

void* malloc(size_t size);

char* program_invocation_name = "program";
char* program_invocation_short_name = "program";
extern char* __progname __attribute__((alias("program_invocation_short_name")));

/* Its address is the handle of the program itself. */
static const char whole_program;

static _Thread_local char* loader_error;
/* What `dlerror` leaves in errno, or 0. */
static _Thread_local int loader_error_number;

static void* fail_to_load(char* error, int number) {
    loader_error = error;
    loader_error_number = number;
    return NULL;
}

NO_LIBRARIES void* dlopen(const char* path, int flags) {
    if (!(flags & RTLD_LAZY_OR_NOW)) {
        return fail_to_load("invalid mode for dlopen(): Invalid argument", PLAIT_EINVAL);
    }
    if (path && strlen(path) != 0) {
        return fail_to_load("cannot open shared object file: No such file or directory",
                            PLAIT_ENOENT);
    }
    loader_error = NULL;
    return (void*)&whole_program;
}

int dlclose(void* handle) {
    if (handle != &whole_program) {
        __plait_violation(PLAIT_CRASH, "dlclose of a handle that dlopen did not give");
    }
    return 0;
}

/* A program looks for the next definition to wrap it, and cannot do without. */
NO_LIBRARIES void* dlsym(void* handle, const char* name) {
    if (handle == RTLD_NEXT) {
        __plait_refusal("dlsym with RTLD_NEXT is not modelled: leave the wrapper out of the test");
    }
    (void)strlen(name);
    return fail_to_load("undefined symbol", 0);
}

void* dlvsym(void* handle, const char* name) {
    return dlsym(handle, name);
}

char* dlerror(void) {
    char* error = loader_error;
    if (error && loader_error_number != 0) {
        __plait_errno = loader_error_number;
    }
    loader_error = NULL;
    return error;
}

NO_FRAMES int dladdr(void) {
    return 0;
}

NO_FRAMES int backtrace(void) {
    return 0;
}

NO_FRAMES char** backtrace_symbols(void* const* frames, int count) {
    (void)frames;
    char** names = malloc(count * sizeof *names);
    for (int i = 0; names && i < count; i++) {
        names[i] = "[unknown]";
    }
    return names;
}

NO_FRAMES void backtrace_symbols_fd(void) {}
