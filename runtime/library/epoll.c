/* Level-triggered epoll. As in poll.c, only an endless wait blocks. */
#include "cancellation.h"
#include "descriptors.h"

enum { EPOLL_CTL_ADD = 1, EPOLL_CTL_DEL, EPOLL_CTL_MOD };
enum { EPOLLEXCLUSIVE = 1 << 28, EPOLLONESHOT = 1 << 30 };

#define EPOLLET (1U << 31)

/* Each of these threads has a bit of the readiness cell, which says that its set has changed. */
enum { WAITER_LIMIT = 128 - READINESS_BITS * CHANNELS };

enum { WATCH_LIMIT = 2 * CHANNELS };

struct __attribute__((packed)) event {
    unsigned events;
    unsigned long data;
};

struct watch {
    /* The channel and the end, or 0 once the watch is deleted. It ends with its file, and not
     * with its descriptor. */
    description target;
    int number;
    /* 0 once a one-shot watch has fired. */
    unsigned events;
    unsigned long data;
};

static struct set {
    int count;
    /* Where the next search begins, so that a caller who takes few events starves none. */
    int next;
    /* A bit for each thread that has ever blocked on it. */
    unsigned waiters;
    struct watch watches[WATCH_LIMIT];
} epoll_sets[CHANNELS];

static description without_settings(description described) {
    return described & ~(IS_NONBLOCKING | CLOSES_ON_EXEC);
}

static plait_word waker_of_thread(unsigned long id) {
    return (plait_word)1 << (READINESS_BITS * (unsigned long)CHANNELS + id);
}

int epoll_create1(int flags) {
    return flags & ~PLAIT_O_CLOEXEC
               ? fail_with(PLAIT_EINVAL)
               : __plait_open_descriptor(__plait_new_channel(flags) | IS_EPOLL);
}

int epoll_create(int size) {
    return size > 0 ? epoll_create1(0) : fail_with(PLAIT_EINVAL);
}

static struct watch* find_watch(struct set* set, description target, int number) {
    for (int i = 0; i < set->count; i++) {
        if (set->watches[i].target == target && set->watches[i].number == number) {
            return &set->watches[i];
        }
    }
    return NULL;
}

/* Returns an error number. */
static int change_set(struct set* set, int operation, struct watch wanted) {
    struct watch* watch = find_watch(set, wanted.target, wanted.number);
    if ((watch != NULL) == (operation == EPOLL_CTL_ADD)) {
        return watch ? PLAIT_EEXIST : PLAIT_ENOENT;
    }
    if (operation == EPOLL_CTL_DEL) {
        watch->target = 0;
        watch->number = 0;
        return 0;
    }
    watch = watch ? watch : find_watch(set, 0, 0);
    if (!watch && set->count == WATCH_LIMIT) {
        __plait_refusal("an epoll set has more than 64 watches: check a smaller test");
    }
    *(watch ? watch : &set->watches[set->count++]) = wanted;
    for (unsigned waiters = set->waiters; waiters != 0; waiters &= waiters - 1) {
        set_readiness(waker_of_thread(__builtin_ctz(waiters)));
    }
    return 0;
}

int epoll_ctl(int set_number, int operation, int number, const struct event* event) {
    if (operation != EPOLL_CTL_DEL && !event) {
        return fail_with(PLAIT_EFAULT);
    }
    description owner = describe(set_number);
    struct watch wanted = {without_settings(describe(number)), number, 0, 0};
    if (!(owner & wanted.target & IS_OPEN)) {
        return fail_with(PLAIT_EBADF);
    }
    if (!(owner & IS_EPOLL) || number == set_number || operation < EPOLL_CTL_ADD ||
        operation > EPOLL_CTL_MOD) {
        return fail_with(PLAIT_EINVAL);
    }
    if (operation != EPOLL_CTL_DEL) {
        wanted.events = event->events | PLAIT_POLLERR | PLAIT_POLLHUP;
        /* Often only a part of it is initialised. */
        __builtin_memcpy(&wanted.data, (const char*)event + sizeof event->events,
                         sizeof wanted.data);
    }
    if ((wanted.events & (EPOLLET | EPOLLEXCLUSIVE)) || (wanted.target & IS_EPOLL)) {
        __plait_refusal(
            "EPOLLET, EPOLLEXCLUSIVE and sets within sets are not modelled: "
            "watch pipes and eventfds level-triggered");
    }
    __plait_lock(lock_of(owner));
    int error = change_set(&epoll_sets[channel_of(owner)], operation, wanted);
    __plait_unlock(lock_of(owner));
    return error ? fail_with(error) : 0;
}

/* The set is locked. Adds to `wakers` what could make more events. */
static int collect(struct set* set, struct event* events, int most, plait_word* wakers) {
    int found = 0;
    int count = set->count;
    int first = set->next;
    for (int i = 0; i < count && found < most; i++) {
        int index = first + i < count ? first + i : first + i - count;
        struct watch* watch = &set->watches[index];
        description target = watch->target;
        unsigned wanted = target != 0 ? watch->events : 0;
        if (wanted == 0 || !__plait_is_file_open(target)) {
            continue;
        }
        *wakers |= __plait_wakers_of(target, target & IS_EVENT ? wanted & PLAIT_POLLIN : wanted);
        unsigned reported = __plait_events_of(target, wanted, load_readiness());
        if (reported == 0) {
            continue;
        }
        events[found].events = reported;
        __builtin_memcpy((char*)&events[found] + sizeof reported, &watch->data, sizeof watch->data);
        if (wanted & EPOLLONESHOT) {
            watch->events = 0;
        }
        if (++found == most) {
            set->next = index + 1 < count ? index + 1 : 0;
        }
    }
    return found;
}

STAND_IN("epoll_wait lists descriptors in the order in which they were added.")
int epoll_wait(int set_number, struct event* events, int most, int milliseconds) {
    cancellation_point();
    if (most <= 0) {
        return fail_with(PLAIT_EINVAL);
    }
    description owner = describe(set_number);
    if ((owner & (IS_OPEN | IS_EPOLL)) != (IS_OPEN | IS_EPOLL)) {
        return fail_with(owner & IS_OPEN ? PLAIT_EINVAL : PLAIT_EBADF);
    }
    struct set* set = &epoll_sets[channel_of(owner)];
    unsigned long id = __plait_self();
    for (;;) {
        plait_word wakers = 0;
        __plait_lock(lock_of(owner));
        int found = collect(set, events, most, &wakers);
        if (milliseconds >= 0 || found != 0) {
            __plait_unlock(lock_of(owner));
            return found;
        }
        if (id >= WAITER_LIMIT) {
            __plait_refusal(
                "only the first 32 threads can block in epoll_wait: "
                "check the program with fewer threads");
        }
        set->waiters |= 1U << id;
        clear_readiness(waker_of_thread(id));
        __plait_unlock(lock_of(owner));
        cancellable_cell_add(READINESS, PLAIT_WAIT_SET, wakers | waker_of_thread(id), 0,
                             PLAIT_UNFENCED);
    }
}

/* No signal arrives, so the mask does not matter. */
int epoll_pwait(int set_number, struct event* events, int most, int milliseconds) {
    return epoll_wait(set_number, events, most, milliseconds);
}
