/* Descriptors of pipes, eventfds and epoll sets. Each leads to a channel, whose lock stands for the
 * kernel's and is all that orders threads. One hidden cell says which channels are ready, so that a
 * thread can wait for several in one step. */
#pragma once

#include "stream.h"

/* The front end makes these constant. */
_Bool __plait_program_mentions_pipe(void);
_Bool __plait_program_mentions_pipe2(void);
_Bool __plait_program_mentions_eventfd(void);
_Bool __plait_program_mentions_epoll_create(void);
_Bool __plait_program_mentions_epoll_create1(void);
_Bool __plait_program_mentions_close(void);
_Bool __plait_program_mentions_syscall(void);
_Bool __plait_program_mentions_dup(void);

#define CAN_CLOSE (__plait_program_mentions_close() || __plait_program_mentions_syscall())
#define HAS_DUPLICATES __plait_program_mentions_dup()

#define HAS_CHANNELS                                                                  \
    (__plait_program_mentions_pipe() || __plait_program_mentions_pipe2() ||           \
     __plait_program_mentions_eventfd() || __plait_program_mentions_epoll_create() || \
     __plait_program_mentions_epoll_create1())

enum { FIRST_DESCRIPTOR = 3, CHANNELS = 32, DESCRIPTORS = FIRST_DESCRIPTOR + 2 * CHANNELS };

/* What a descriptor's number stands for: these bits, and its channel above them. */
typedef unsigned description;

enum {
    IS_OPEN = 0x1,
    IS_NONBLOCKING = 0x2,
    CLOSES_ON_EXEC = 0x4,
    IS_SEMAPHORE = 0x8,
    IS_READ_END = 0x10,
    IS_WRITE_END = 0x20,
    IS_EVENT = 0x40,
    IS_EPOLL = 0x80,
    CHANNEL_SHIFT = 8
};

enum { PLAIT_O_NONBLOCK = 0x800, PLAIT_O_CLOEXEC = 0x80000 };

enum {
    PLAIT_POLLIN = 0x1,
    PLAIT_POLLOUT = 0x4,
    PLAIT_POLLERR = 0x8,
    PLAIT_POLLHUP = 0x10,
    PLAIT_POLLNVAL = 0x20,
    PLAIT_POLLRDNORM = 0x40,
    PLAIT_POLLWRNORM = 0x100
};

/* Each channel has these bits of the readiness cell. The bits after all of those wake one thread
 * each from `epoll_wait`. */
enum { HAS_INPUT = 1, HAS_NO_WRITER = 2, HAS_NO_READER = 4, READINESS_BITS = 3 };

/* The keys of the readiness cell, and of the channels' locks. */
extern const plait_word __plait_ready_descriptors;
extern const plait_word __plait_kernel_locks[CHANNELS];

#define READINESS ((void*)&__plait_ready_descriptors)

static inline unsigned channel_of(description described) {
    return described >> CHANNEL_SHIFT & (CHANNELS - 1);
}

static inline void* lock_of(description described) {
    return (void*)&__plait_kernel_locks[channel_of(described)];
}

static inline plait_word readiness_bits(description described, unsigned bits) {
    return (plait_word)bits << READINESS_BITS * channel_of(described);
}

static inline plait_word load_readiness(void) {
    return __plait_cell_load(READINESS, PLAIT_UNFENCED);
}

static inline void set_readiness(plait_word bit) {
    __plait_cell_add(READINESS, PLAIT_IF_CLEAR, bit, bit, __ATOMIC_RELAXED);
}

static inline void clear_readiness(plait_word bit) {
    __plait_cell_add(READINESS, PLAIT_IF_SET, bit, -bit, __ATOMIC_RELAXED);
}

static inline _Bool is_standard(int number) {
    return (unsigned)number < FIRST_DESCRIPTOR;
}

static inline _Noreturn void refuse_descriptor(void) {
    __plait_refusal(
        "this use of a descriptor is not modelled: use the standard streams, or one from pipe or "
        "eventfd; or define the function in the test");
}

description __plait_describe(int number);

/* Without IS_OPEN if the number is negative, or has been closed. Any other that the models have not
 * given out may be a file's, and is refused. */
static inline description describe(int number) {
    if (number < 0) {
        return 0;
    }
    if (HAS_CHANNELS) {
        return __plait_describe(number);
    }
    refuse_descriptor();
}

/* The description of a new channel, with the flags O_NONBLOCK and O_CLOEXEC. */
description __plait_new_channel(int flags);
/* Returns the lowest free number. */
int __plait_open_descriptor(description described);

/* As on Linux, an eventfd or an end of a pipe is a file, which stays open while a descriptor or a
 * blocked call holds it. Holding one fails if it has been closed. */
_Bool __plait_hold_file(description described);
void __plait_release_file(description described);
_Bool __plait_is_file_open(description described);

/* Blocks until one of these bits of the readiness cell is set, or else returns 0 once the caller
 * must act on a request to cancel. */
_Bool __plait_await_readiness(plait_word wakers);

long __plait_read_channel(description described, void* bytes, size_t size);
long __plait_write_channel(description described, const void* bytes, size_t size);
/* How many bytes a pipe holds. */
int __plait_pending_bytes(description described);

/* The bits of the readiness cell that can make a descriptor report one of `events`, or an error. */
plait_word __plait_wakers_of(description described, unsigned events);
/* Those of the events that it reports in this state of the readiness cell. */
unsigned __plait_events_of(description described, unsigned events, plait_word readiness);
