#include "probe.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WORD(set) (*(unsigned long*)&(set))

static unsigned long mask(void) {
    sigset_t set;
    sigprocmask(SIG_BLOCK, NULL, &set);
    return WORD(set);
}

static void handler(int signal) {
    printf("signal %d under %lx\n", signal, mask());
}

static void informed(int signal, siginfo_t* information, void* context) {
    printf("%d %d %d\n", information->si_signo, information->si_code, information->si_pid == getpid());
    handler(signal);
}

static void show_action(int signal) {
    struct sigaction old;
    if (sigaction(signal, NULL, &old) == 0) {
        printf("%d %lx %x\n", old.sa_handler == handler, WORD(old.sa_mask), old.sa_flags);
    }
}

static void sets(void) {
    sigset_t some, all;
    SHOW(sigemptyset(&some) + sigfillset(&all));
    SHOW(sigisemptyset(&some) * 2 + sigisemptyset(&all));
    EACH_INT(number, 0, 1, 32, 34, 64, 65) {
        SHOW(sigaddset(&some, number));
        SHOW(sigismember(&some, number));
        SHOW(sigdelset(&all, number));
    }
    printf("%lx %lx %d %d\n", WORD(some), WORD(all), SIGRTMIN, SIGRTMAX);
    SHOW(sigorset(&all, &all, &some) + WORD(all));
    SHOW(sigandset(&all, &all, &some) + WORD(all));
    SHOW(sigemptyset(NULL));
    EACH_INT(how, SIG_BLOCK, SIG_UNBLOCK, 3, SIG_SETMASK) {
        WORD(all) = how == SIG_BLOCK ? ~0UL : 0x201;
        SHOW(sigprocmask(how, &all, &some));
        SHOW(pthread_sigmask(how, &all, NULL));
        SHOW(pthread_sigmask(how, NULL, NULL));
        printf("%lx\n", mask());
    }
}

static void actions(void) {
    EACH_INT(number, 0, SIGKILL, SIGUSR2, 32, 64, 65) {
        show_action(number);
        SHOW(signal(number, handler));
        show_action(number);
        SHOW(__sysv_signal(number, handler) == handler);
        show_action(number);
    }
    SHOW(signal(SIGUSR2, SIG_ERR));
    SHOW(raise(SIGUSR2));
    show_action(SIGUSR2);
    struct sigaction action = {.sa_sigaction = informed, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&action.sa_mask, SIGTERM);
    sigaddset(&action.sa_mask, SIGKILL);
    SHOW(sigaction(SIGUSR1, &action, NULL));
    show_action(SIGUSR1);
    sigset_t set;
    SHOW(pthread_kill(pthread_self(), SIGUSR1));
    SHOW(sigpending(&set) + WORD(set));
    SHOW(sigprocmask(SIG_UNBLOCK, &set, NULL));
    EACH_INT(number, 0, SIGCHLD, SIGUSR1, 32, 65) {
        SHOW(raise(number));
    }
    SHOW(kill(getpid(), 0));
    SHOW(*strsignal(SIGINT) != 0);
}

static void stacks(void) {
    static char memory[1 << 16];
    EACH(stack_t, stack, {memory, 0, 1}, {memory, 4, sizeof memory}, {memory, 0, sizeof memory},
         {memory, SS_DISABLE, 1}) {
        stack_t old;
        SHOW(sigaltstack(&stack, NULL));
        SHOW(sigaltstack(NULL, &old));
        printf("%d %d %zu\n", old.ss_sp == memory, old.ss_flags, old.ss_size);
    }
}

static void* heir(void* unused) {
    char name[16];
    prctl(PR_GET_NAME, name);
    printf("%s %lx\n", name, mask());
    prctl(PR_SET_NAME, "heir");
    return NULL;
}

static void options(void) {
    char name[16];
    EACH(text, wanted, "", "a name that is too long", "worker") {
        SHOW(syscall(SYS_prctl, PR_SET_NAME, wanted));
        SHOW(pthread_getname_np(pthread_self(), name, 15));
        SHOW(pthread_getname_np(pthread_self(), name, 16));
        SHOW_TEXT(name);
    }
    SHOW(pthread_setname_np(pthread_self(), "parent"));
    EACH_INT(value, 2, 0, 1) {
        SHOW(prctl(PR_SET_DUMPABLE, value, 0L, 0L, 0L));
        SHOW(prctl(PR_GET_DUMPABLE, 0L, 0L, 0L, 0L));
        SHOW(prctl(PR_SET_THP_DISABLE, value & 1, 0L, 0L, 0L));
        SHOW(prctl(PR_GET_THP_DISABLE, 0L, 0L, 0L, 0L));
        SHOW(prctl(PR_SET_PDEATHSIG, 40 * value, 0L, 0L, 0L));
        SHOW(prctl(PR_SET_NO_NEW_PRIVS, value, 0L, 0L, 0L));
    }
    pthread_t thread;
    pthread_create(&thread, NULL, heir, NULL);
    pthread_join(thread, NULL);
    prctl(PR_GET_NAME, name);
    SHOW_TEXT(name);
}

int main(void) {
    sets();
    actions();
    stacks();
    options();
    end_probe();
}
