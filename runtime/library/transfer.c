/* Reading and writing by descriptor. */
#include "cancellation.h"
#include "descriptors.h"

enum { MOST_VECTORS = 1024 };

enum { S_IFIFO = 0010000, OWNER_READS_AND_WRITES = 0600 };

struct status {
    unsigned long identity[2];
    unsigned long links;
    unsigned mode;
    unsigned owners[2];
    unsigned long device;
    long size;
    long block_size;
    long blocks_and_times[10];
};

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

STAND_IN("fstat gives only a descriptor's mode, link count and block size.")
int fstat(int number, struct status* status) {
    description described = is_standard(number) ? IS_OPEN : describe(number);
    if (!(described & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    *status = (struct status){
        .links = 1,
        .mode = (described & (IS_EVENT | IS_EPOLL) ? 0 : S_IFIFO) | OWNER_READS_AND_WRITES,
        .block_size = PLAIT_PAGE_SIZE};
    return 0;
}

int fstat64(int number, struct status* status) {
    return fstat(number, status);
}

int eventfd_read(int number, unsigned long* count) {
    return read(number, count, sizeof *count) == sizeof *count ? 0 : -1;
}

int eventfd_write(int number, unsigned long count) {
    return write(number, &count, sizeof count) == sizeof count ? 0 : -1;
}
