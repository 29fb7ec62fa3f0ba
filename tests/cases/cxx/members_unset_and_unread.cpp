// Unset members and padding may be copied, in calls, variadic calls and atomics.
// expect: sc=verified rc11=verified
// flags: -std=c++20
#include <atomic>
#include <cassert>
#include <cstdarg>

struct Reading {
    int value;
    char unit;
};

struct Wide {
    char tag;
    long values[3];
};

static Reading without_unit(int value) {
    Reading reading;
    reading.value = value;
    return reading;
}

static int value_in(int count, ...) {
    va_list list;
    va_start(list, count);
    const Reading reading = va_arg(list, Reading);
    va_end(list);
    return reading.value;
}

static Reading in_metres(Reading reading) {
    reading.unit = 'm';
    return reading;
}

int main() {
    const Reading plain = without_unit(1);
    assert(value_in(1, plain) == 1 && value_in(1, without_unit(2)) == 2);

    std::atomic<Reading> latest{in_metres(plain)};
    Reading old = latest.exchange(in_metres(without_unit(2)));
    latest.store(old);
    assert(std::atomic_ref(old).exchange(latest.load()).unit == 'm');

    Wide wide;
    wide.tag = 1;
    wide.values[0] = wide.values[1] = wide.values[2] = 3;
    std::atomic<Wide> shared{wide};
    assert(!shared.is_lock_free() && shared.exchange(wide).values[2] == 3);
}
