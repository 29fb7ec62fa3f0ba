/* Sleeping and yielding order nothing, and only `select` writes, so a spin loop that uses them
 * stutters. */
#include "cancellation.h"

int sched_yield(void) {
    return 0;
}

int pthread_yield(void) {
    return 0;
}

void thrd_yield(void) {}

unsigned sleep(unsigned seconds) {
    (void)seconds;
    cancellation_point();
    return 0;
}

int usleep(unsigned microseconds) {
    (void)microseconds;
    cancellation_point();
    return 0;
}

/* No signal is ever sent, so only cancellation ends it. */
int pause(void) {
    __plait_await_cancellation();
}

/* No signal interrupts a sleep, so the time that remains is never written. */
int nanosleep(const struct plait_timespec* duration, struct plait_timespec* remaining) {
    (void)remaining;
    cancellation_point();
    return is_invalid_duration(duration) ? fail_with(PLAIT_EINVAL) : 0;
}

int clock_nanosleep(int clock, int flags, const struct plait_timespec* time,
                    struct plait_timespec* remaining) {
    (void)flags;
    (void)remaining;
    cancellation_point();
    switch (clock) {
        case PLAIT_CLOCK_REALTIME:
        case PLAIT_CLOCK_MONOTONIC:
        case PLAIT_CLOCK_BOOTTIME:
        case PLAIT_CLOCK_TAI: return ERROR_IF(is_invalid_duration(time), PLAIT_EINVAL);
        case PLAIT_CLOCK_MONOTONIC_RAW:
        case PLAIT_CLOCK_REALTIME_COARSE:
        case PLAIT_CLOCK_MONOTONIC_COARSE: return PLAIT_ENOTSUP;
        case PLAIT_CLOCK_PROCESS_CPUTIME_ID:
        case PLAIT_CLOCK_REALTIME_ALARM:
        case PLAIT_CLOCK_BOOTTIME_ALARM:
            __plait_refusal(
                "a sleep on a clock of processor time or an alarm clock is not modelled: "
                "use CLOCK_MONOTONIC");
        default: return PLAIT_EINVAL;
    }
}

int thrd_sleep(const struct plait_timespec* duration, struct plait_timespec* remaining) {
    (void)remaining;
    cancellation_point();
    return ERROR_IF(is_invalid_duration(duration), -2);
}

static void require_plain_sleep(_Bool watches_descriptors, _Bool endless) {
    if (watches_descriptors | endless) {
        __plait_refusal(
            "poll and select are modelled only as a sleep, with no descriptors and a timeout: "
            "define them in the test");
    }
}

int poll(void* descriptors, unsigned long count, int milliseconds) {
    (void)descriptors;
    cancellation_point();
    require_plain_sleep(count != 0, milliseconds < 0);
    return 0;
}

/* A `struct timeval` has the layout of a `struct timespec`. Linux leaves in it the time that
 * remains. */
int select(int count, void* readable, void* writable, void* exceptional,
           struct plait_timespec* timeout) {
    cancellation_point();
    if (count < 0) {
        return fail_with(PLAIT_EINVAL);
    }
    require_plain_sleep(count != 0 && (readable || writable || exceptional), !timeout);
    if ((timeout->seconds < 0) | (timeout->nanoseconds < 0)) {
        return fail_with(PLAIT_EINVAL);
    }
    timeout->seconds = 0;
    timeout->nanoseconds = 0;
    return 0;
}
