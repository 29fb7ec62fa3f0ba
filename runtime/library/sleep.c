/* Sleeping and yielding order nothing and write nothing, so a spin loop that uses them stutters. */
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
