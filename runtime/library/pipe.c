/* Pipes and eventfds. */
#include "cancellation.h"
#include "descriptors.h"
#include "signals.h"

/* Linux takes 64 KiB in whole pages, of which any writes fill at least half. So up to here a writer
 * never waits. */
enum { PIPE_CAPACITY = 32768 };

enum { EFD_SEMAPHORE = 1, O_NOTIFICATION_PIPE = 0x80, O_DIRECT = 0x4000 };

#define HIGHEST_COUNT (~0UL - 1)

/* Static, since a block's allocation could race with the first use in another thread. */
static struct {
    /* The bytes up to here have been read. */
    size_t start;
    /* Of an eventfd, its count. */
    size_t end;
} channels[CHANNELS];

static char pipe_contents[CHANNELS][PIPE_CAPACITY];

int pipe2(int* numbers, int flags) {
    if (flags & (O_NOTIFICATION_PIPE | O_DIRECT)) {
        __plait_refusal("pipes of packets are not modelled: use a plain pipe");
    }
    if (flags & ~(PLAIT_O_NONBLOCK | PLAIT_O_CLOEXEC)) {
        return fail_with(PLAIT_EINVAL);
    }
    description described = __plait_new_channel(flags);
    numbers[0] = __plait_open_descriptor(described | IS_READ_END);
    numbers[1] = __plait_open_descriptor(described | IS_WRITE_END);
    return 0;
}

int pipe(int* numbers) {
    return pipe2(numbers, 0);
}

static long write_event(description described, unsigned long added) {
    if (added > HIGHEST_COUNT) {
        return fail_with(PLAIT_EINVAL);
    }
    __plait_lock(lock_of(described));
    size_t* count = &channels[channel_of(described)].end;
    unsigned long room = HIGHEST_COUNT - *count;
    if (added >= room) {
        if (added == room || !(described & IS_NONBLOCKING)) {
            __plait_refusal("an eventfd that is full is not modelled: write smaller numbers");
        }
    } else if (added != 0) {
        *count += added;
        set_readiness(readiness_bits(described, HAS_INPUT));
    }
    __plait_unlock(lock_of(described));
    return added < room ? (long)sizeof added : fail_with(PLAIT_EAGAIN);
}

int eventfd(unsigned count, int flags) {
    if (flags & ~(EFD_SEMAPHORE | PLAIT_O_NONBLOCK | PLAIT_O_CLOEXEC)) {
        return fail_with(PLAIT_EINVAL);
    }
    description described =
        __plait_new_channel(flags) | IS_EVENT | (flags & EFD_SEMAPHORE ? IS_SEMAPHORE : 0);
    if (count != 0) {
        write_event(described, count);
    }
    return __plait_open_descriptor(described);
}

static long write_pipe(description described, const void* bytes, size_t size) {
    __plait_lock(lock_of(described));
    plait_word closed = load_readiness() & readiness_bits(described, HAS_NO_READER | HAS_NO_WRITER);
    if (closed) {
        __plait_unlock(lock_of(described));
        /* Another thread has closed this end meanwhile, and no data may follow that. */
        if (closed & readiness_bits(described, HAS_NO_WRITER)) {
            return fail_with(PLAIT_EBADF);
        }
        __plait_raise(PLAIT_SIGPIPE);
        return fail_with(PLAIT_EPIPE);
    }
    unsigned channel = channel_of(described);
    size_t end = channels[channel].end;
    if (size > PIPE_CAPACITY - end) {
        __plait_refusal("more than 32 KiB are written to a pipe before it is empty: write less");
    }
    __builtin_memcpy(&pipe_contents[channel][end], bytes, size);
    channels[channel].end = end + size;
    set_readiness(readiness_bits(described, HAS_INPUT));
    __plait_unlock(lock_of(described));
    return (long)size;
}

/* The buffer need not be aligned, and may hold more. */
typedef unsigned long __attribute__((aligned(1))) event_count;

long __plait_write_channel(description described, const void* bytes, size_t size) {
    if (!(described & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    if (described & IS_WRITE_END) {
        return size == 0 ? 0 : write_pipe(described, bytes, size);
    }
    if ((described & IS_EVENT) && size >= sizeof(event_count)) {
        if (size > sizeof(event_count)) {
            __plait_refusal("only some kernels let an eventfd take more than 8 bytes: write 8");
        }
        return write_event(described, *(const event_count*)bytes);
    }
    return fail_with(described & IS_READ_END ? PLAIT_EBADF : PLAIT_EINVAL);
}

/* The channel has input, and is locked. An empty pipe starts afresh, to keep its states few. */
static long take_input(description described, void* bytes, size_t size) {
    unsigned channel = channel_of(described);
    size_t end = channels[channel].end;
    size_t left = 0;
    if (described & IS_EVENT) {
        left = described & IS_SEMAPHORE ? end - 1 : 0;
        *(event_count*)bytes = end - left;
        channels[channel].end = left;
        size = sizeof(event_count);
    } else {
        size_t start = channels[channel].start;
        size = __plait_select(size < end - start, size, end - start);
        left = end - start - size;
        __builtin_memcpy(bytes, &pipe_contents[channel][start], size);
        channels[channel].start = __plait_select(left != 0, start + size, 0);
        channels[channel].end = __plait_select(left != 0, end, 0);
    }
    if (left == 0) {
        clear_readiness(readiness_bits(described, HAS_INPUT));
    }
    return (long)size;
}

enum { MUST_WAIT = -1 };

static long try_reading(description described, void* bytes, size_t size) {
    __plait_lock(lock_of(described));
    plait_word ready = load_readiness();
    long taken = ready & readiness_bits(described, HAS_INPUT)
                     ? take_input(described, bytes, size)
                     : (long)__plait_select((ready & readiness_bits(described, HAS_NO_WRITER)) != 0,
                                            0, MUST_WAIT);
    __plait_unlock(lock_of(described));
    return taken;
}

/* Gives up only if the caller is cancelled. It goes round if another reader has come first. */
static long await_input(description described, void* bytes, size_t size) {
    while (__plait_await_readiness(readiness_bits(described, HAS_INPUT | HAS_NO_WRITER))) {
        long taken = try_reading(described, bytes, size);
        if (taken != MUST_WAIT) {
            return taken;
        }
    }
    return MUST_WAIT;
}

long __plait_read_channel(description described, void* bytes, size_t size) {
    if (!(described & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    if (!(described & IS_READ_END) && !((described & IS_EVENT) && size >= sizeof(event_count))) {
        return fail_with(described & IS_WRITE_END ? PLAIT_EBADF : PLAIT_EINVAL);
    }
    if (size == 0) {
        return 0;
    }
    if (described & IS_NONBLOCKING) {
        long taken = try_reading(described, bytes, size);
        return taken == MUST_WAIT ? fail_with(PLAIT_EAGAIN) : taken;
    }
    if (CAN_CLOSE && !__plait_hold_file(described)) {
        return fail_with(PLAIT_EBADF);
    }
    long taken = await_input(described, bytes, size);
    if (CAN_CLOSE) {
        __plait_release_file(described);
    }
    if (CAN_BE_CANCELLED && taken == MUST_WAIT) {
        __plait_act_on_cancellation();
    }
    return taken;
}

int __plait_pending_bytes(description described) {
    __plait_lock(lock_of(described));
    size_t count = channels[channel_of(described)].end - channels[channel_of(described)].start;
    __plait_unlock(lock_of(described));
    return (int)count;
}
