/* Sleeping and yielding order nothing and write nothing, so a spin loop that uses them stutters. */
#include "model.h"

static _Bool is_invalid_duration(const struct plait_timespec* duration) {
    return is_invalid_time(duration) | (duration->seconds < 0);
}

int sched_yield(void) {
    return 0;
}

int pthread_yield(void) {
    return 0;
}

void thrd_yield(void) {}

unsigned sleep(unsigned seconds) {
    (void)seconds;
    return 0;
}

int usleep(unsigned microseconds) {
    (void)microseconds;
    return 0;
}

/* No signal interrupts a sleep, so the time that remains is never written. */
int nanosleep(const struct plait_timespec* duration, struct plait_timespec* remaining) {
    (void)remaining;
    return is_invalid_duration(duration) ? fail_with(PLAIT_EINVAL) : 0;
}

int clock_nanosleep(int clock, int flags, const struct plait_timespec* time,
                    struct plait_timespec* remaining) {
    (void)flags;
    (void)remaining;
    return ERROR_IF(((unsigned)clock > PLAIT_CLOCK_TAI) | is_invalid_duration(time), PLAIT_EINVAL);
}

int thrd_sleep(const struct plait_timespec* duration, struct plait_timespec* remaining) {
    (void)remaining;
    return ERROR_IF(is_invalid_duration(duration), -2);
}

static int sleep_without_descriptors(_Bool watches_descriptors, _Bool endless) {
    if (watches_descriptors | endless) {
        __plait_refusal(
            "poll and select are modelled only as a sleep, with no descriptors and a timeout: "
            "define them in the test");
    }
    return 0;
}

int poll(void* descriptors, unsigned long count, int milliseconds) {
    (void)descriptors;
    return sleep_without_descriptors(count != 0, milliseconds < 0);
}

int select(int count, void* readable, void* writable, void* exceptional, void* timeout) {
    return sleep_without_descriptors(count != 0 && (readable || writable || exceptional), !timeout);
}
