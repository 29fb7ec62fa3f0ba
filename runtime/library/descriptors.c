/* The table of descriptors. Its cells are relaxed, so opening or closing one orders nothing. */
#include "descriptors.h"

#include "cancellation.h"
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

/* Two hidden cells for each file. The first counts its holders, less one. The second has its
 * IS_NONBLOCKING, in a program in which descriptors can share that. */
static const struct file {
    plait_word holders;
    plait_word status;
} files[CHANNELS][2];

#define NO_HOLDER ((plait_word)1 << 127)

static struct file* file_of(description described) {
    return (struct file*)&files[channel_of(described)][(described & IS_WRITE_END) != 0];
}

static unsigned take_lowest(const plait_word* key) {
    unsigned long free = ~(unsigned long)__plait_cell_set_lowest((void*)key, __ATOMIC_RELAXED);
    if (HAS_DUPLICATES && free == 0) {
        __plait_refusal("more than 64 descriptors are open: check a smaller test");
    }
    return __builtin_ctzl(free);
}

description __plait_new_channel(int flags) {
    if (!HAS_CHANNELS) {
        __plait_refusal(
            "this function is modelled only under its own name: call it as its header has it");
    }
    unsigned channel = take_lowest(&channels_taken);
    if (channel >= CHANNELS) {
        __plait_refusal(
            "a run makes more than 32 pipes, eventfds and epoll sets: check a smaller test");
    }
    return channel << CHANNEL_SHIFT | IS_OPEN | (flags & PLAIT_O_NONBLOCK ? IS_NONBLOCKING : 0) |
           (flags & PLAIT_O_CLOEXEC ? CLOSES_ON_EXEC : 0);
}

static int give_number(description described) {
    int number = FIRST_DESCRIPTOR + (int)take_lowest(&numbers_taken);
    __plait_cell_store((void*)&descriptors[number], described, __ATOMIC_RELAXED);
    return number;
}

int __plait_open_descriptor(description described) {
    if (HAS_DUPLICATES) {
        __plait_cell_store(&file_of(described)->status, described & IS_NONBLOCKING,
                           __ATOMIC_RELAXED);
    }
    return give_number(described);
}

description __plait_describe(int number) {
    description described =
        number < DESCRIPTORS ? __plait_cell_load((void*)&descriptors[number], PLAIT_UNFENCED) : 0;
    if (described == 0) {
        refuse_descriptor();
    }
    if (HAS_DUPLICATES) {
        return (described & ~IS_NONBLOCKING) |
               __plait_cell_load(&file_of(described)->status, PLAIT_UNFENCED);
    }
    return described;
}

_Bool __plait_hold_file(description described) {
    return !(__plait_cell_add(&file_of(described)->holders, PLAIT_IF_CLEAR, NO_HOLDER, 1,
                              PLAIT_UNFENCED) &
             NO_HOLDER);
}

void __plait_release_file(description described) {
    plait_word others = CELL_ADD(&file_of(described)->holders, -1, PLAIT_UNFENCED);
    if ((described & (IS_READ_END | IS_WRITE_END)) && others == 0) {
        __plait_lock(lock_of(described));
        set_readiness(
            readiness_bits(described, described & IS_READ_END ? HAS_NO_READER : HAS_NO_WRITER));
        __plait_unlock(lock_of(described));
    }
}

_Bool __plait_is_file_open(description described) {
    return !(__plait_cell_load(&file_of(described)->holders, PLAIT_UNFENCED) & NO_HOLDER);
}

_Bool __plait_await_readiness(plait_word wakers) {
    if (CAN_BE_CANCELLED) {
        while (!(load_readiness() & wakers)) {
            if (__plait_is_cancelled()) {
                return 0;
            }
            __plait_still_blocked(READINESS);
        }
    } else {
        __plait_cell_add(READINESS, PLAIT_WAIT_SET, wakers, 0, PLAIT_UNFENCED);
    }
    return 1;
}

/* Returns the old description. */
static description set_flag(int number, unsigned flag, _Bool value) {
    void* key = (void*)&descriptors[number];
    return value ? __plait_cell_add(key, PLAIT_IF_CLEAR, flag, flag, __ATOMIC_RELAXED)
                 : __plait_cell_add(key, PLAIT_IF_SET, flag, -(plait_word)flag, __ATOMIC_RELAXED);
}

/* A thread that is blocked on the descriptor stays so, as on Linux. */
int close(int number) {
    cancellation_point();
    description described = describe(number) & IS_OPEN ? set_flag(number, IS_OPEN, 0) : 0;
    if (!(described & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    CELL_ADD((void*)&numbers_taken, -((plait_word)1 << (number - FIRST_DESCRIPTOR)),
             __ATOMIC_RELAXED);
    __plait_release_file(described);
    return 0;
}

int dup(int number) {
    if (!HAS_DUPLICATES) {
        __plait_refusal("dup is modelled only under its own name: call it as <unistd.h> has it");
    }
    description described = describe(number);
    return (described & IS_OPEN) && __plait_hold_file(described)
               ? give_number(described & ~CLOSES_ON_EXEC)
               : fail_with(PLAIT_EBADF);
}

static void set_nonblocking(int number, description described, _Bool value) {
    if (HAS_DUPLICATES) {
        __plait_cell_store(&file_of(described)->status, value ? IS_NONBLOCKING : 0,
                           __ATOMIC_RELAXED);
    } else {
        set_flag(number, IS_NONBLOCKING, value);
    }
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
        set_nonblocking(number, described, flags & PLAIT_O_NONBLOCK);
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
        set_nonblocking(number, described, *__builtin_va_arg(arguments, int*));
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
