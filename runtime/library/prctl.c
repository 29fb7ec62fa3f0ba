/* Thread names, and the other options of prctl. */
#include "format.h"
#include "text.h"
#include "thread.h"

enum {
    PR_SET_PDEATHSIG = 1,
    PR_GET_DUMPABLE = 3,
    PR_SET_DUMPABLE = 4,
    PR_SET_NAME = 15,
    PR_GET_NAME = 16,
    PR_SET_TIMERSLACK = 29,
    PR_SET_NO_NEW_PRIVS = 38,
    PR_SET_THP_DISABLE = 41,
    PR_GET_THP_DISABLE = 42,
    PR_SET_VMA = 0x53564d41,
    PR_SET_PTRACER = 0x59616d61
};

enum { NAME_SIZE = 16, HIGHEST_SIGNAL = 64 };

/* A thread's cell holds its name, with this in place of the terminator. 0 is the program's name. */
#define IS_NAMED ((plait_word)1 << 8 * (NAME_SIZE - 1))

/* The keys of hidden cells. */
static const plait_word is_undumpable;
static const plait_word avoids_huge_pages;

static plait_word packed_name(const char* name) {
    plait_word packed = IS_NAMED;
    unsigned char letter;
    for (int i = 0; i < NAME_SIZE - 1 && (letter = name[i]); i++) {
        packed |= (plait_word)letter << 8 * i;
    }
    return packed;
}

static void set_name(unsigned long id, const char* name) {
    __plait_cell_store(THREAD_CELL(id, NAME_CELL), packed_name(name), PLAIT_UNFENCED);
}

static void get_name(unsigned long id, char* name) {
    plait_word packed = __plait_cell_load(THREAD_CELL(id, NAME_CELL), PLAIT_UNFENCED);
    packed = (packed ? packed : packed_name("program")) & ~IS_NAMED;
    __builtin_memcpy(name, &packed, NAME_SIZE);
}

/* Another thread's name is a file in /proc, which goes with the thread. */
static int error_if_ended(thread_handle handle) {
    return __plait_has_ended(handle) ? __plait_errno = PLAIT_ENOENT : 0;
}

int pthread_setname_np(thread_handle handle, const char* name) {
    if (strlen(name) >= NAME_SIZE) {
        return PLAIT_ERANGE;
    }
    int error = error_if_ended(handle);
    if (NAMES_ARE_READ && !error) {
        set_name(handle - 1, name);
    }
    return error;
}

int pthread_getname_np(thread_handle handle, char* name, size_t size) {
    int error = size < NAME_SIZE ? PLAIT_ERANGE : error_if_ended(handle);
    if (!error) {
        get_name(handle - 1, name);
    }
    return error;
}

static int load_setting(const plait_word* key) {
    return (int)__plait_cell_load((void*)key, PLAIT_UNFENCED);
}

static int store_setting(const plait_word* key, _Bool value) {
    __plait_cell_store((void*)key, value, PLAIT_UNFENCED);
    return 0;
}

int __plait_prctl(int option, __builtin_va_list arguments) {
    switch (option) {
        case PR_SET_NAME: set_name(__plait_self(), __builtin_va_arg(arguments, char*)); return 0;
        case PR_GET_NAME: get_name(__plait_self(), __builtin_va_arg(arguments, char*)); return 0;
        case PR_GET_DUMPABLE: return !load_setting(&is_undumpable);
        case PR_SET_DUMPABLE: {
            unsigned value = __builtin_va_arg(arguments, unsigned);
            return value <= 1 ? store_setting(&is_undumpable, !value) : fail_with(PLAIT_EINVAL);
        }
        case PR_GET_THP_DISABLE: return load_setting(&avoids_huge_pages);
        case PR_SET_THP_DISABLE:
            return store_setting(&avoids_huge_pages, __builtin_va_arg(arguments, unsigned));
        case PR_SET_PDEATHSIG:
            return __builtin_va_arg(arguments, unsigned) <= HIGHEST_SIGNAL
                       ? 0
                       : fail_with(PLAIT_EINVAL);
        case PR_SET_NO_NEW_PRIVS:
            return __builtin_va_arg(arguments, unsigned) == 1 ? 0 : fail_with(PLAIT_EINVAL);
        case PR_SET_TIMERSLACK: return 0;
        case PR_SET_VMA:
        case PR_SET_PTRACER: return fail_with(PLAIT_EINVAL);
        default: __plait_refusal("this option of prctl is not modelled: define prctl in the test");
    }
}

STAND_IN("The kernel lacks PR_SET_VMA and PR_SET_PTRACER.") int prctl(int option, ...) {
    RETURN_WITH_ARGUMENTS(option, __plait_prctl(option, arguments));
}
