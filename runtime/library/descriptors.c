/* The table of descriptors. Its cells are relaxed, so opening or closing one orders nothing. */
#include "descriptors.h"

#include "format.h"

#define NO_TERMINAL STAND_IN("No stream is a terminal.")

enum { F_GETFD = 1, F_SETFD, F_GETFL, F_SETFL, FD_CLOEXEC = 1 };
enum { O_WRONLY = 1, O_RDWR = 2, O_ASYNC = 0x2000, O_DIRECT = 0x4000 };
enum { TCGETS = 0x5401, TIOCGWINSZ = 0x5413, FIONREAD = 0x541b, FIONBIO = 0x5421 };
enum { FIONCLEX = 0x5450, FIOCLEX };

const plait_word __plait_ready_descriptors;
const plait_word __plait_kernel_locks[CHANNELS];

/* The keys of hidden cells. The first two have a bit for each that is taken, and a channel is never
 * given back. */
static const plait_word channels_taken;
static const plait_word numbers_taken;
static const plait_word descriptors[DESCRIPTORS];

static unsigned take_lowest(const plait_word* key) {
    return __builtin_ctzl(~(unsigned long)__plait_cell_set_lowest((void*)key, __ATOMIC_RELAXED));
}

description __plait_new_channel(int flags) {
    if (!HAS_CHANNELS) {
        __plait_refusal("this function is declared in a block: include its header instead");
    }
    unsigned channel = take_lowest(&channels_taken);
    if (channel >= CHANNELS) {
        __plait_refusal(
            "a run makes more than 32 pipes, eventfds and epoll sets: check a smaller test");
    }
    return channel << CHANNEL_SHIFT | IS_OPEN | (flags & PLAIT_O_NONBLOCK ? IS_NONBLOCKING : 0) |
           (flags & PLAIT_O_CLOEXEC ? CLOSES_ON_EXEC : 0);
}

int __plait_open_descriptor(description described) {
    int number = FIRST_DESCRIPTOR + (int)take_lowest(&numbers_taken);
    __plait_cell_store((void*)&descriptors[number], described, __ATOMIC_RELAXED);
    return number;
}

description __plait_describe(int number) {
    description described =
        number < DESCRIPTORS ? __plait_cell_load((void*)&descriptors[number], PLAIT_UNFENCED) : 0;
    if (described == 0) {
        refuse_descriptor();
    }
    return described;
}

/* Returns the old description. */
static description set_flag(int number, unsigned flag, _Bool value) {
    void* key = (void*)&descriptors[number];
    return value ? __plait_cell_add(key, PLAIT_IF_CLEAR, flag, flag, __ATOMIC_RELAXED)
                 : __plait_cell_add(key, PLAIT_IF_SET, flag, -(plait_word)flag, __ATOMIC_RELAXED);
}

/* A thread that is blocked on the descriptor stays so, as on Linux. */
int close(int number) {
    description described = describe(number) & IS_OPEN ? set_flag(number, IS_OPEN, 0) : 0;
    if (!(described & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    CELL_ADD((void*)&numbers_taken, -((plait_word)1 << (number - FIRST_DESCRIPTOR)),
             __ATOMIC_RELAXED);
    if (described & (IS_READ_END | IS_WRITE_END)) {
        __plait_lock(lock_of(described));
        set_readiness(
            readiness_bits(described, described & IS_READ_END ? HAS_NO_READER : HAS_NO_WRITER));
        __plait_unlock(lock_of(described));
    }
    return 0;
}

static int status_flags(description described) {
    int mode = described & IS_WRITE_END ? O_WRONLY : O_RDWR;
    return (described & IS_READ_END ? 0 : mode) |
           (described & IS_NONBLOCKING ? PLAIT_O_NONBLOCK : 0);
}

static int control(int number, int command, __builtin_va_list arguments) {
    description described = describe(number);
    if (!(described & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    if (command == F_GETFD) {
        return described & CLOSES_ON_EXEC ? FD_CLOEXEC : 0;
    }
    if (command == F_GETFL) {
        return status_flags(described);
    }
    int flags = command == F_SETFD || command == F_SETFL ? __builtin_va_arg(arguments, int) : 0;
    if (command == F_SETFD) {
        set_flag(number, CLOSES_ON_EXEC, flags & FD_CLOEXEC);
    } else if (command == F_SETFL && !(flags & (O_ASYNC | O_DIRECT))) {
        set_flag(number, IS_NONBLOCKING, flags & PLAIT_O_NONBLOCK);
    } else {
        __plait_refusal(
            "fcntl is modelled only for FD_CLOEXEC and O_NONBLOCK: define fcntl in the test");
    }
    return 0;
}

int fcntl(int number, int command, ...) {
    RETURN_WITH_ARGUMENTS(command, control(number, command, arguments));
}

int fcntl64(int number, int command, ...) {
    RETURN_WITH_ARGUMENTS(command, control(number, command, arguments));
}

static int control_device(int number, unsigned request, __builtin_va_list arguments) {
    _Bool asks_terminal = request == TCGETS || request == TIOCGWINSZ;
    description described = asks_terminal && is_standard(number) ? IS_OPEN : describe(number);
    if (!(described & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    if (request == FIONBIO) {
        set_flag(number, IS_NONBLOCKING, *__builtin_va_arg(arguments, int*));
    } else if (request == FIOCLEX || request == FIONCLEX) {
        set_flag(number, CLOSES_ON_EXEC, request == FIOCLEX);
    } else if (request == FIONREAD && (described & (IS_READ_END | IS_WRITE_END))) {
        *__builtin_va_arg(arguments, int*) = __plait_pending_bytes(described);
    } else if (asks_terminal || request == FIONREAD) {
        return fail_with(PLAIT_ENOTTY);
    } else {
        __plait_refusal("this request of ioctl is not modelled: define ioctl in the test");
    }
    return 0;
}

NO_TERMINAL int ioctl(int number, unsigned long request, ...) {
    RETURN_WITH_ARGUMENTS(request, control_device(number, request, arguments));
}

NO_TERMINAL int tcgetattr(int number) {
    return ioctl(number, TCGETS);
}

NO_TERMINAL int isatty(int number) {
    _Bool is_open = is_standard(number) ||
                    (HAS_CHANNELS && (unsigned)number < DESCRIPTORS &&
                     (__plait_cell_load((void*)&descriptors[number], PLAIT_UNFENCED) & IS_OPEN));
    __plait_errno = (int)__plait_select(is_open, PLAIT_ENOTTY, PLAIT_EBADF);
    return 0;
}
