/* Handlers and masks. The only signals are those that a thread sends to itself. */
#include "signals.h"

#include "thread.h"

#define NO_SIGNALS STAND_IN("No signal comes from outside, and a crash runs no handler.")

#define SIG_DFL ((void*)0)
#define SIG_IGN ((void*)1)
#define SIG_ERR ((void*)-1)
#define SA_RESETHAND 0x80000000U
#define SS_AUTODISARM 0x80000000U

enum {
    SA_SIGINFO = 4,
    SA_RESTORER = 0x4000000,
    SA_RESTART = 0x10000000,
    SA_NODEFER = 0x40000000,
    SA_OTHERS = 0x8000803
};

enum { SIG_BLOCK, SIG_UNBLOCK, SIG_SETMASK };
enum { SIGCHLD = 17, SIGCONT, SIGTTOU = 22, SIGURG, SIGWINCH = 28, SI_TKILL = -6 };
enum { SS_DISABLE = 2, MINSIGSTKSZ = 2048, CONTEXT_SIZE = 968 };

struct action {
    void* handler;
    unsigned long mask[16];
    unsigned flags;
    void* restorer;
};

struct disposition {
    void* handler;
    unsigned long mask;
    unsigned flags;
};

struct signal_stack {
    void* memory;
    unsigned flags;
    size_t size;
};

int getpid(void);

/* Each is its own lock's key, where Linux has one lock for all. */
static struct disposition dispositions[PLAIT_HIGHEST_SIGNAL + 1];

static _Thread_local struct signal_stack signal_stack = {NULL, SS_DISABLE, 0};

static unsigned long blockable(unsigned long set) {
    return set & ~(signal_bit(PLAIT_SIGKILL) | signal_bit(PLAIT_SIGSTOP));
}

/* A thread's cell holds its mask, and above that the signals that are pending. */
static plait_word load_signals(void) {
    return __plait_cell_load(THREAD_CELL(__plait_self(), SIGNALS_CELL), PLAIT_UNFENCED);
}

static void store_signals(unsigned long mask, unsigned long pending) {
    __plait_cell_store(THREAD_CELL(__plait_self(), SIGNALS_CELL), (plait_word)pending << 64 | mask,
                       PLAIT_UNFENCED);
}

static void set_mask(unsigned long mask) {
    unsigned long pending = load_signals() >> 64;
    store_signals(blockable(mask), pending & mask);
    for (pending &= ~mask; pending != 0; pending &= pending - 1) {
        __plait_raise(__builtin_ctzl(pending) + 1);
    }
}

NO_SIGNALS int sigaction(int signal, const struct action* action, struct action* old) {
    if (!is_users_signal(signal) || (action && !blockable(signal_bit(signal)))) {
        return fail_with(PLAIT_EINVAL);
    }
    enum { KNOWN = SA_SIGINFO | SA_RESTART | SA_NODEFER | SA_OTHERS };
    struct disposition* current = &dispositions[signal];
    void* handler = action ? action->handler : NULL;
    unsigned long mask = action ? blockable(action->mask[0]) : 0;
    unsigned flags = action ? (action->flags & (KNOWN | SA_RESETHAND)) | SA_RESTORER : 0;
    __plait_lock(current);
    if (old) {
        old->handler = current->handler;
        old->mask[0] = current->mask;
        old->flags = current->flags;
        old->restorer = NULL;
    }
    if (action) {
        current->handler = handler;
        current->mask = mask;
        current->flags = flags;
    }
    __plait_unlock(current);
    if (action && handler == SIG_IGN) {
        plait_word signals = load_signals();
        store_signals(signals, signals >> 64 & ~signal_bit(signal));
    }
    return 0;
}

static void* install(int signal, void* handler, unsigned flags) {
    if (handler == SIG_ERR || !is_signal(signal)) {
        return (void*)(long)fail_with(PLAIT_EINVAL);
    }
    struct action action;
    action.handler = handler;
    action.mask[0] = flags & SA_NODEFER ? 0 : signal_bit(signal);
    action.flags = flags;
    return sigaction(signal, &action, &action) == 0 ? action.handler : SIG_ERR;
}

void* signal(int number, void* handler) {
    return install(number, handler, SA_RESTART);
}

/* What `signal` is in strict ISO C. */
void* __sysv_signal(int number, void* handler) {
    return install(number, handler, SA_RESETHAND | SA_NODEFER);
}

NO_SIGNALS int pthread_sigmask(int how, const unsigned long* set, unsigned long* old) {
    unsigned long mask = load_signals();
    unsigned long given = set ? *set & ~INTERNAL_SIGNALS : 0;
    if (set && (unsigned)how > SIG_SETMASK) {
        return PLAIT_EINVAL;
    }
    if (old) {
        *old = mask;
    }
    if (set && how == SIG_UNBLOCK) {
        set_mask(mask & ~given);
    } else if (set) {
        set_mask(how == SIG_BLOCK ? mask | given : given);
    }
    return 0;
}

int sigprocmask(int how, const unsigned long* set, unsigned long* old) {
    int error = pthread_sigmask(how, set, old);
    return error ? fail_with(error) : 0;
}

NO_SIGNALS int sigpending(unsigned long* set) {
    *set = load_signals() >> 64;
    return 0;
}

NO_SIGNALS int sigaltstack(const struct signal_stack* stack, struct signal_stack* old) {
    struct signal_stack before = signal_stack;
    if (stack) {
        unsigned mode = stack->flags & ~SS_AUTODISARM;
        if (mode > SS_DISABLE || (mode != SS_DISABLE && stack->size < MINSIGSTKSZ)) {
            return fail_with(mode > SS_DISABLE ? PLAIT_EINVAL : PLAIT_ENOMEM);
        }
        signal_stack.memory = mode == SS_DISABLE ? NULL : stack->memory;
        signal_stack.size = mode == SS_DISABLE ? 0 : stack->size;
        signal_stack.flags = stack->flags & (SS_DISABLE | SS_AUTODISARM);
    }
    if (old) {
        *old = before;
    }
    return 0;
}

static void act_by_default(int signal) {
    if (signal == PLAIT_SIGPIPE) {
        __plait_violation(PLAIT_CRASH, "SIGPIPE ends the program: nobody can read from the pipe");
    }
    if (signal >= PLAIT_SIGSTOP && signal <= SIGTTOU) {
        __plait_refusal("stopping the process is not modelled: leave the signal out of the test");
    }
    if (signal != SIGCHLD && signal != SIGCONT && signal != SIGURG && signal != SIGWINCH) {
        __plait_violation(PLAIT_CRASH, "a signal that has no handler ends the program");
    }
}

/* The context stays uninitialised, since plait has no registers to show. */
static void run_handler(int signal, struct disposition how) {
    unsigned long mask = load_signals();
    set_mask(mask | how.mask | (how.flags & SA_NODEFER ? 0 : signal_bit(signal)));
    if (how.flags & SA_SIGINFO) {
        int information[32] = {signal, 0, signal == PLAIT_SIGPIPE ? 0 : SI_TKILL, 0, getpid()};
        char context[CONTEXT_SIZE];
        ((void (*)(int, void*, void*))how.handler)(signal, information, context);
    } else {
        ((void (*)(int))how.handler)(signal);
    }
    set_mask(mask);
}

void __plait_raise(int signal) {
    plait_word signals = load_signals();
    if (signals & signal_bit(signal)) {
        if (signal >= 32 && (signals >> 64 & signal_bit(signal))) {
            __plait_refusal("a queue of real-time signals is not modelled: raise one at a time");
        }
        store_signals(signals, signals >> 64 | signal_bit(signal));
        return;
    }
    struct disposition* current = &dispositions[signal];
    __plait_lock(current);
    struct disposition how = *current;
    if (how.handler != SIG_IGN && (how.flags & SA_RESETHAND)) {
        current->handler = SIG_DFL;
    }
    __plait_unlock(current);
    if (how.handler == SIG_DFL) {
        act_by_default(signal);
    } else if (how.handler != SIG_IGN) {
        run_handler(signal, how);
    }
}

static _Noreturn void refuse_sending(void) {
    __plait_refusal(
        "sending a signal to another thread or to a process is not modelled: "
        "leave it out of the test, or run the handler in a thread");
}

int pthread_kill(thread_handle handle, int signal) {
    if (signal != 0 && !is_users_signal(signal)) {
        return PLAIT_EINVAL;
    }
    if (signal == 0) {
        __plait_has_ended(handle);
    } else if (handle == pthread_self()) {
        __plait_raise(signal);
    } else {
        refuse_sending();
    }
    return 0;
}

int raise(int signal) {
    int error = pthread_kill(pthread_self(), signal);
    return error ? fail_with(error) : 0;
}

/* The front end makes these constant. */
_Bool __plait_program_mentions_signal(void);
_Bool __plait_program_mentions_sigaction(void);

/* Without a handler an alarm can only end a test that hangs, and plait finds that by itself. */
STAND_IN("No alarm goes off.") unsigned alarm(unsigned seconds) {
    if (seconds != 0 &&
        (__plait_program_mentions_signal() || __plait_program_mentions_sigaction())) {
        __plait_refusal(
            "alarm is not modelled in a program that installs handlers: "
            "leave it out of the test, or run the handler in a thread");
    }
    return 0;
}

int kill(int process, int signal) {
    if (signal != 0 || process != getpid()) {
        refuse_sending();
    }
    return 0;
}
