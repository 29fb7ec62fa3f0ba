/* Reading and writing by descriptor. */
#include "cancellation.h"
#include "descriptors.h"

enum { MOST_VECTORS = 1024 };

struct vector {
    void* bytes;
    size_t size;
};

STAND_IN("Standard input is empty.") long read(int number, void* bytes, size_t size) {
    cancellation_point();
    if (number == STANDARD_INPUT) {
        return 0;
    }
    description described = describe(number);
    if (HAS_CHANNELS) {
        return __plait_read_channel(described, bytes, size);
    }
    return fail_with(PLAIT_EBADF);
}

long write(int number, const void* bytes, size_t size) {
    cancellation_point();
    if (is_standard(number)) {
        put_bytes(number, bytes, size);
        return (long)size;
    }
    description described = describe(number);
    if (HAS_CHANNELS) {
        return __plait_write_channel(described, bytes, size);
    }
    return fail_with(PLAIT_EBADF);
}

long writev(int number, const struct vector* vectors, int count) {
    cancellation_point();
    require_output(number);
    if ((unsigned)count > MOST_VECTORS) {
        return fail_with(PLAIT_EINVAL);
    }
    size_t written = 0;
    for (int i = 0; i < count; i++) {
        put_bytes(number, vectors[i].bytes, vectors[i].size);
        written += vectors[i].size;
    }
    return (long)written;
}

/* The standard streams are taken for pipes. */
int fsync(int number) {
    cancellation_point();
    return fail_with(is_standard(number) || (describe(number) & IS_OPEN) ? PLAIT_EINVAL
                                                                         : PLAIT_EBADF);
}

int fdatasync(int number) {
    return fsync(number);
}

int eventfd_read(int number, unsigned long* count) {
    return read(number, count, sizeof *count) == sizeof *count ? 0 : -1;
}

int eventfd_write(int number, unsigned long count) {
    return write(number, &count, sizeof count) == sizeof count ? 0 : -1;
}
