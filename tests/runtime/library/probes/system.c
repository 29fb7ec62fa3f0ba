/* Of a stand-in, only what holds on every machine is shown. */
#include "probe.h"

#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

static void futex_operation(int operation) {
    unsigned word = 1;
    struct timespec brief = {0, 1};
    EACH_INT(bitset, FUTEX_BITSET_MATCH_ANY, 0) {
        SHOW(syscall(SYS_futex, &word, operation, 0, NULL, NULL, bitset));
        SHOW(syscall(SYS_futex, &word, operation, 1, &brief, NULL, bitset));
        SHOW(syscall(SYS_futex, (char*)&word + 1, operation, 0, NULL, NULL, bitset));
    }
    EACH(struct timespec, timeout, {-1, 0}, {0, -1}, {0, 1000000000}) {
        SHOW(syscall(SYS_futex, &word, operation, 0, &timeout, NULL, FUTEX_BITSET_MATCH_ANY));
    }
}

static void futexes(void) {
    EACH_INT(operation, FUTEX_WAIT, FUTEX_WAKE, FUTEX_WAIT_BITSET, FUTEX_WAKE_BITSET) {
        EACH_INT(flags, 0, FUTEX_PRIVATE_FLAG, FUTEX_CLOCK_REALTIME) {
            futex_operation(operation | flags);
        }
    }
    SHOW(syscall(SYS_futex, NULL, FUTEX_WAKE, 1));
    SHOW(syscall(SYS_futex, NULL, FUTEX_WAKE_PRIVATE, 1));
}

/* The alarm clocks are left out, since they need a device. */
static void clocks(void) {
    struct timespec reading;
    EACH_INT(clock, 0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 99) {
        SHOW(clock_gettime(clock, &reading));
        SHOW(clock_getres(clock, &reading));
        SHOW(clock_getres(clock, NULL));
    }
    EACH_INT(base, 0, TIME_UTC, 99) {
        SHOW(timespec_get(&reading, base));
    }
    struct timeval day;
    SHOW(gettimeofday(&day, NULL));
    SHOW(day.tv_usec >= 0 && day.tv_usec < 1000000);
    time_t now;
    time_t returned = time(&now);
    SHOW(returned == now && now > 0);
    SHOW(clock() >= 0);
    SHOW_REAL(difftime(2, 5));
}

static void sleeps(void) {
    EACH(struct timespec, duration, {0, 1}, {-1, 0}, {0, -1}, {0, 1000000000}) {
        struct timespec remaining = {7, 7};
        SHOW(nanosleep(&duration, &remaining));
        SHOW(thrd_sleep(&duration, &remaining));
        EACH_INT(clock, 0, 1, 3, 4, 5, 6, 7, 10, 11, 99) {
            SHOW(clock_nanosleep(clock, 0, &duration, &remaining));
            SHOW(clock_nanosleep(clock, TIMER_ABSTIME, &duration, &remaining));
        }
        SHOW(remaining.tv_sec);
    }
    EACH(struct timeval, timeout, {0, 0}, {0, 50}, {-1, 0}, {0, -1}) {
        SHOW(select(-1, NULL, NULL, NULL, &(struct timeval){0, 0}));
        SHOW(select(1, NULL, NULL, NULL, &timeout));
        SHOW(timeout.tv_usec);
    }
    SHOW(poll(NULL, 0, 1));
    SHOW(sleep(0));
    SHOW(usleep(1));
    SHOW(sched_yield());
    SHOW(syscall(SYS_sched_yield));
}

static void process(void) {
    SHOW(sysconf(_SC_PAGESIZE) == getpagesize());
    SHOW(sysconf(_SC_CLK_TCK));
    SHOW(sysconf(_SC_NPROCESSORS_CONF) == get_nprocs_conf());
    SHOW(get_nprocs() > 0 && sched_getcpu() >= 0);
    SHOW(PTHREAD_STACK_MIN >= 16384);
    SHOW(getpid() == gettid() && gettid() == syscall(SYS_gettid));
    SHOW_TEXT(getenv("HOME"));
    SHOW_TEXT(secure_getenv(""));
    EACH_INT(priority, -1, 0, 1) {
        SHOW(pthread_setschedprio(pthread_self(), priority));
    }
}

/* The same seed gives the same number, which lies in the function's range. */
#define GENERATOR(seeding, draw, lowest, limit)                  \
    do {                                                         \
        seeding;                                                 \
        double first = draw;                                     \
        SHOW(draw != first);                                     \
        seeding;                                                 \
        SHOW(draw == first && first >= lowest && first < limit); \
    } while (0)

static void random_numbers(void) {
    int unseeded = rand();
    SHOW(srand(1), rand() == unseeded);
    SHOW(srand(0), random() == unseeded);
    unsigned seed;
    GENERATOR(srand(5), rand(), 0, 0x1p31);
    GENERATOR(srandom(5), random(), 0, 0x1p31);
    GENERATOR(seed = 5, rand_r(&seed), 0, 0x1p31);
    GENERATOR(srand48(5), lrand48(), 0, 0x1p31);
    GENERATOR(srand48(5), mrand48(), -0x1p31, 0x1p31);
    GENERATOR(srand48(5), drand48(), 0, 1);
}

int main(void) {
    futexes();
    clocks();
    sleeps();
    process();
    random_numbers();
    end_probe();
}
