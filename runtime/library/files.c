/* Libraries look into /proc, /sys and their configuration, and do without what they do not find. */
#include "cancellation.h"
#include "text.h"

#define NO_FILES STAND_IN("The file system is empty.")

enum { O_CREAT = 0x40, O_TMPFILE = 0x400000, ACCESS_MODES = 7 };

int strcmp(const char* left, const char* right);
void* malloc(size_t size);

/* A program may count on the root, the working directory and these devices. */
static _Bool is_always_there(const char* path) {
    static const char* const paths[] = {"/",          ".",           "..",          "/tmp",
                                        "/dev/null",  "/dev/zero",   "/dev/random", "/dev/urandom",
                                        "/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (strcmp(path, paths[i]) == 0) {
            return 1;
        }
    }
    return 0;
}

NO_FILES static int look_up(const char* path) {
    if (!path) {
        return fail_with(PLAIT_EFAULT);
    }
    (void)strlen(path);
    if (is_always_there(path)) {
        __plait_refusal(
            "devices and directories are not modelled: define the function in the test, on memory");
    }
    return fail_with(PLAIT_ENOENT);
}

static void* look_up_pointer(const char* path) {
    look_up(path);
    return NULL;
}

/* An empty path may stand for the descriptor. */
static int look_up_at(int directory, const char* path) {
    if (directory >= 0 && (!path || *path != '/')) {
        __plait_refusal("directories are not modelled: define the function in the test, on memory");
    }
    return look_up(path);
}

/* A relative path is most likely the test's own input, and without that it would check nothing. */
static void require_probe(const char* path, _Bool creates) {
    if (creates || (path && *path != '/' && *path != 0)) {
        __plait_refusal(
            "making a file, or opening one by a relative path, is not modelled: "
            "define the function in the test, on memory");
    }
}

/* Defines the function under its name for large files too. */
#define WITH_64(type, name, parameters, result) \
    type name parameters {                      \
        return result;                          \
    }                                           \
    type name##64 parameters {                  \
        return result;                          \
    }

static int open_at(int directory, const char* path, int flags) {
    cancellation_point();
    require_probe(path, flags & (O_CREAT | O_TMPFILE));
    return look_up_at(directory, path);
}

static void* open_stream(const char* path, const char* mode) {
    optional_cancellation_point();
    require_probe(path, *mode == 'w' || *mode == 'a');
    if (*mode != 'r') {
        __plait_errno = PLAIT_EINVAL;
        return NULL;
    }
    return look_up_pointer(path);
}

WITH_64(int, open, (const char* path, int flags, ...), open_at(-1, path, flags))
WITH_64(int, openat, (int directory, const char* path, int flags, ...),
        open_at(directory, path, flags))
WITH_64(void*, fopen, (const char* path, const char* mode), open_stream(path, mode))
WITH_64(int, stat, (const char* path), look_up(path))
WITH_64(int, lstat, (const char* path), look_up(path))
WITH_64(int, fstatat, (int directory, const char* path), look_up_at(directory, path))
WITH_64(int, statfs, (const char* path), look_up(path))
WITH_64(int, statvfs, (const char* path), look_up(path))
WITH_64(int, scandir, (const char* path), look_up(path))

int faccessat(int directory, const char* path, int mode) {
    return mode & ~ACCESS_MODES ? fail_with(PLAIT_EINVAL) : look_up_at(directory, path);
}

int access(const char* path, int mode) {
    return faccessat(-1, path, mode);
}

void* opendir(const char* path) {
    return look_up_pointer(path);
}

long readlink(const char* path, char* target, size_t size) {
    (void)target;
    return (int)size <= 0 ? fail_with(PLAIT_EINVAL) : look_up(path);
}

char* realpath(const char* path) {
    if (!path) {
        __plait_errno = PLAIT_EINVAL;
        return NULL;
    }
    return look_up_pointer(path);
}

int unlink(const char* path) {
    return look_up(path);
}

int remove(const char* path) {
    return look_up(path);
}

int rmdir(const char* path) {
    return look_up(path);
}

int chdir(const char* path) {
    return look_up(path);
}

STAND_IN("The working directory is the root.") char* getcwd(char* path, size_t size) {
    if (size == 1 || (size == 0 && path)) {
        __plait_errno = size == 0 ? PLAIT_EINVAL : PLAIT_ERANGE;
        return NULL;
    }
    path = path ? path : malloc(size != 0 ? size : sizeof "/");
    if (path) {
        __builtin_memcpy(path, "/", sizeof "/");
    }
    return path;
}
