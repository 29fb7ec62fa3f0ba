// Clocks, sleeping and the process.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static long now(void) {
    struct timespec reading;
    assert(clock_gettime(CLOCK_MONOTONIC, &reading) == 0);
    return reading.tv_sec * 1000000000 + reading.tv_nsec;
}

int main(void) {
    long start = now();
    assert(usleep(10) == 0 && now() - start >= 10000);
    struct timespec brief = {0, 1}, invalid = {0, 1000000000}, reading;
    struct timeval day;
    assert(gettimeofday(&day, NULL) == 0 && timespec_get(&reading, TIME_UTC) == TIME_UTC);
    assert(reading.tv_sec >= day.tv_sec && time(NULL) > 0 && clock() >= 0 && difftime(5, 2) == 3);
    assert(clock_gettime(99, &reading) == -1 && errno == EINVAL);
    assert(nanosleep(&brief, NULL) == 0 && nanosleep(&invalid, NULL) == -1);
    assert(clock_nanosleep(CLOCK_MONOTONIC, 0, &invalid, NULL) == EINVAL);
    assert(thrd_sleep(&brief, NULL) == 0 && thrd_sleep(&invalid, NULL) < -1);
    assert(sleep(0) == 0 && sched_yield() == 0 && poll(NULL, 0, 1) == 0);
    assert(select(0, NULL, NULL, NULL, &(struct timeval){0, 1}) == 0);
    assert(sysconf(_SC_NPROCESSORS_ONLN) > 0 && sysconf(_SC_PAGESIZE) == getpagesize());
    assert(getpid() == syscall(SYS_gettid) && !getenv("PLAIT_NO_SUCH_VARIABLE"));
}
