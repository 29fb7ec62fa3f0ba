/* One clock for all threads, so that time never runs backwards from one thread to another. It has
 * to advance, or a loop that waits for a deadline would be a livelock. */
#include "model.h"

#define CLOCK STAND_IN("Every clock advances by one second each time that any thread reads one.")

enum { REALTIME_START = 1000000000, CLOCKS_PER_SECOND = 1000000, TIME_UTC = 1 };

/* The key of a hidden cell that counts readings, as in runtime/protocol/clock.hpp. */
#define READINGS ((void*)(1UL << 61))

static long read_clock(long start) {
    /* No run is long enough for the mask to matter, but it shows that the time is not negative. */
    return start + 1 + (long)(CELL_ADD(READINGS, 1, PLAIT_UNFENCED) & 0xfffffff);
}

static void read_time(struct plait_timespec* time, long start) {
    time->seconds = read_clock(start);
    time->nanoseconds = 0;
}

CLOCK int clock_gettime(int clock, struct plait_timespec* time) {
    if (!is_clock(clock)) {
        return fail_with(PLAIT_EINVAL);
    }
    read_time(time, REALTIME_START);
    return 0;
}

CLOCK int clock_getres(int clock, struct plait_timespec* resolution) {
    if (!is_clock(clock)) {
        return fail_with(PLAIT_EINVAL);
    }
    if (resolution) {
        resolution->seconds = 0;
        resolution->nanoseconds = 1;
    }
    return 0;
}

CLOCK int timespec_get(struct plait_timespec* time, int base) {
    if (base != TIME_UTC) {
        return 0;
    }
    read_time(time, REALTIME_START);
    return base;
}

/* A `struct timeval` has the layout of a `struct timespec`, and the time zone is two ints. */
CLOCK int gettimeofday(struct plait_timespec* time, int* zone) {
    if (time) {
        read_time(time, REALTIME_START);
    }
    if (zone) {
        zone[0] = zone[1] = 0;
    }
    return 0;
}

CLOCK long time(long* result) {
    long now = read_clock(REALTIME_START);
    if (result) {
        *result = now;
    }
    return now;
}

CLOCK long clock(void) {
    return read_clock(0) * CLOCKS_PER_SECOND;
}

double difftime(long later, long earlier) {
    return (double)(later - earlier);
}
