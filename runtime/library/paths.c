/* The parts of a path, as logging code wants them of `__FILE__` and `argv[0]`. */
#include "text.h"

char* strrchr(const char* text, int byte);

/* GNU's version, which never writes. */
char* basename(const char* path) {
    char* slash = strrchr(path, '/');
    return slash ? slash + 1 : (char*)path;
}

/* The length of the first `length` bytes without the slashes, or the other bytes, at their end. */
static size_t without_last(const char* path, size_t length, _Bool slashes) {
    while (length != 0 && (path[length - 1] == '/') == slashes) {
        length--;
    }
    return length;
}

/* POSIX's, from <libgen.h>. */
char* __xpg_basename(char* path) {
    size_t length = path ? strlen(path) : 0;
    if (length == 0) {
        return ".";
    }
    size_t end = without_last(path, length, 1);
    if (end == 0) {
        return path + length - 1;
    }
    if (end != length) {
        path[end] = 0;
    }
    return path + without_last(path, end, 0);
}

/* A path that begins with exactly two slashes keeps both. */
char* dirname(char* path) {
    size_t length = path ? strlen(path) : 0;
    size_t name_end = without_last(path, length, 1);
    size_t name_start = name_end != 0 ? without_last(path, name_end, 0) : length;
    if (name_start == 0) {
        return ".";
    }
    size_t end = without_last(path, name_start, 1);
    if (end == 0) {
        end = name_start == 2 ? 2 : 1;
    }
    path[end] = 0;
    return path;
}
