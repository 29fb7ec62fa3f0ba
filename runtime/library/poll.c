/* A call with a timeout may time out at any moment, and waiting a while is only coming later. So it
 * looks once, and only an endless one blocks. Seeing that a descriptor is ready orders nothing. */
#include "cancellation.h"
#include "descriptors.h"

enum {
    INPUT = PLAIT_POLLIN | PLAIT_POLLRDNORM,
    OUTPUT = PLAIT_POLLOUT | PLAIT_POLLWRNORM,
    UNASKED = PLAIT_POLLERR | PLAIT_POLLHUP | PLAIT_POLLNVAL
};

enum { SET_WORDS = 16, WORD_BITS = 64, SETS = 3 };

struct watched {
    int number;
    short events;
    short reported;
};

/* A description that no channel has. Standard input is at its end, and output never waits. */
enum { STANDARD_STREAM = IS_OPEN };

STAND_IN("The standard streams are always ready.")
static description describe_watched(int number) {
    return is_standard(number) ? STANDARD_STREAM : describe(number);
}

plait_word __plait_wakers_of(description described, unsigned events) {
    if (!(described & IS_OPEN) || described == STANDARD_STREAM) {
        return 0;
    }
    if (described & IS_EPOLL) {
        __plait_refusal("waiting for an epoll set is modelled only in epoll_wait: use that");
    }
    if (described & IS_WRITE_END) {
        return readiness_bits(described, HAS_NO_READER);
    }
    return readiness_bits(described, (described & IS_READ_END ? HAS_NO_WRITER : 0) |
                                         (events & INPUT ? HAS_INPUT : 0));
}

static unsigned events_if(plait_word condition, unsigned events) {
    return __plait_select(condition != 0, events, 0);
}

unsigned __plait_events_of(description described, unsigned events, plait_word readiness) {
    if (!(described & IS_OPEN)) {
        return PLAIT_POLLNVAL;
    }
    plait_word has_input = readiness & readiness_bits(described, HAS_INPUT);
    unsigned all = INPUT | OUTPUT;
    if (described & IS_READ_END) {
        all = events_if(has_input, INPUT) |
              events_if(readiness & readiness_bits(described, HAS_NO_WRITER), PLAIT_POLLHUP);
    } else if (described & IS_WRITE_END) {
        all =
            OUTPUT | events_if(readiness & readiness_bits(described, HAS_NO_READER), PLAIT_POLLERR);
    } else if (described & IS_EVENT) {
        all = PLAIT_POLLOUT | events_if(has_input, PLAIT_POLLIN);
    }
    return all & (events | UNASKED);
}

/* The end of a pipe whose waiter this bit of the readiness cell wakes if the other end is closed;
 * or 0. */
static description end_woken_by(plait_word wakers, unsigned bit) {
    unsigned kind = 1U << bit % READINESS_BITS;
    if (kind == HAS_INPUT || !(wakers >> bit & 1)) {
        return 0;
    }
    return bit / READINESS_BITS << CHANNEL_SHIFT |
           (kind == HAS_NO_WRITER ? IS_READ_END : IS_WRITE_END);
}

/* Holds the ends that it waits on, and does not wait if one has been closed since it looked. */
static void await_any(plait_word wakers) {
    unsigned held = 0;
    _Bool waits = 1;
    for (; CAN_CLOSE && wakers >> held != 0; held++) {
        description end = end_woken_by(wakers, held);
        if (end != 0 && !__plait_hold_file(end)) {
            waits = 0;
            break;
        }
    }
    _Bool is_cancelled = waits && !__plait_await_readiness(wakers);
    for (unsigned bit = 0; bit < held; bit++) {
        description end = end_woken_by(wakers, bit);
        if (end != 0) {
            __plait_release_file(end);
        }
    }
    if (CAN_BE_CANCELLED && is_cancelled) {
        __plait_act_on_cancellation();
    }
}

/* Looks at each descriptor in a step of its own, as Linux does. */
static unsigned look_at(description described, unsigned events) {
    return __plait_events_of(described, events, HAS_CHANNELS ? load_readiness() : 0);
}

static int poll_all(struct watched* watched, unsigned long count, _Bool is_endless) {
    for (;;) {
        int ready = 0;
        plait_word wakers = 0;
        for (unsigned long i = 0; i < count; i++) {
            int number = watched[i].number;
            unsigned reported = 0;
            if (number >= 0) {
                description described = describe_watched(number);
                unsigned events = (unsigned short)watched[i].events;
                /* An eventfd knows only the plain events. */
                wakers |= __plait_wakers_of(described,
                                            described & IS_EVENT ? events & PLAIT_POLLIN : events);
                reported = look_at(described, events);
            }
            watched[i].reported = (short)reported;
            ready += reported != 0;
        }
        if (!is_endless || ready != 0) {
            return ready;
        }
        await_any(wakers);
    }
}

int poll(struct watched* watched, unsigned long count, int milliseconds) {
    cancellation_point();
    return poll_all(watched, count, milliseconds < 0);
}

/* No signal arrives, so the mask does not matter. */
int ppoll(struct watched* watched, unsigned long count, const struct plait_timespec* timeout) {
    cancellation_point();
    return timeout && is_invalid_duration(timeout) ? fail_with(PLAIT_EINVAL)
                                                   : poll_all(watched, count, !timeout);
}

/* One word of a set of `select`: the members that report one of `events`. Sets `*is_bad` if one is
 * closed. */
static unsigned long select_in_word(unsigned long members, int first, unsigned events,
                                    plait_word* wakers, _Bool* is_bad) {
    unsigned long ready = 0;
    for (; members != 0; members &= members - 1) {
        int bit = __builtin_ctzl(members);
        description described = describe_watched(first + bit);
        unsigned reported = look_at(described, events) & (events | PLAIT_POLLNVAL);
        /* The end of a pipe wakes only those who would be told of it. */
        if (events & (described & IS_WRITE_END ? PLAIT_POLLERR : PLAIT_POLLHUP)) {
            *wakers |= __plait_wakers_of(described, events);
        }
        *is_bad |= reported == PLAIT_POLLNVAL;
        ready |= (unsigned long)(reported != 0) << bit;
    }
    return ready;
}

static int select_among(int count, unsigned long* const* sets, _Bool is_endless) {
    static const unsigned events[SETS] = {INPUT | PLAIT_POLLHUP | PLAIT_POLLERR,
                                          OUTPUT | PLAIT_POLLERR, 0};
    int words = count < SET_WORDS * WORD_BITS ? (count + WORD_BITS - 1) / WORD_BITS : SET_WORDS;
    for (;;) {
        unsigned long ready[SETS][SET_WORDS];
        plait_word wakers = 0;
        _Bool is_bad = 0;
        int total = 0;
        for (int set = 0; set < SETS; set++) {
            for (int word = 0; sets[set] && word < words; word++) {
                int first = word * WORD_BITS;
                unsigned long below =
                    count - first < WORD_BITS ? (1UL << (count - first)) - 1 : ~0UL;
                ready[set][word] =
                    select_in_word(sets[set][word] & below, first, events[set], &wakers, &is_bad);
                total += __builtin_popcountl(ready[set][word]);
            }
        }
        if (is_bad) {
            return fail_with(PLAIT_EBADF);
        }
        if (!is_endless || total != 0) {
            for (int set = 0; set < SETS; set++) {
                if (sets[set]) {
                    __builtin_memcpy(sets[set], ready[set], words * sizeof(long));
                }
            }
            return total;
        }
        await_any(wakers);
    }
}

static int select_or_sleep(int count, unsigned long* readable, unsigned long* writable,
                           unsigned long* exceptional, _Bool is_endless) {
    if (!is_endless && (count == 0 || !(readable || writable || exceptional))) {
        return 0;
    }
    unsigned long* sets[SETS] = {readable, writable, exceptional};
    return select_among(count, sets, is_endless);
}

/* A `struct timeval` has the layout of a `struct timespec`. Linux leaves in it the time that
 * remains, of which a program cannot count on any. */
int select(int count, unsigned long* readable, unsigned long* writable, unsigned long* exceptional,
           struct plait_timespec* timeout) {
    cancellation_point();
    if (count < 0 || (timeout && ((timeout->seconds < 0) | (timeout->nanoseconds < 0)))) {
        return fail_with(PLAIT_EINVAL);
    }
    int ready = select_or_sleep(count, readable, writable, exceptional, !timeout);
    if (timeout && ready >= 0) {
        timeout->seconds = 0;
        timeout->nanoseconds = 0;
    }
    return ready;
}

int pselect(int count, unsigned long* readable, unsigned long* writable, unsigned long* exceptional,
            const struct plait_timespec* timeout) {
    cancellation_point();
    return count < 0 || (timeout && is_invalid_duration(timeout))
               ? fail_with(PLAIT_EINVAL)
               : select_or_sleep(count, readable, writable, exceptional, !timeout);
}

/* Behind FD_SET under _FORTIFY_SOURCE. */
long __fdelt_chk(long number) {
    if ((unsigned long)number >= (unsigned long)SET_WORDS * WORD_BITS) {
        __plait_violation(PLAIT_CRASH, "a descriptor is beyond the end of its fd_set");
    }
    return number / WORD_BITS;
}

long __fdelt_warn(long number) {
    return __fdelt_chk(number);
}
