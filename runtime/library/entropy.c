/* Each thread has a sequence of its own, so that no schedule changes what it draws. */
#include "cancellation.h"
#include "native.h"

#define ENTROPY STAND_IN("The kernel's random bytes are one fixed sequence for each thread.")

enum { GRND_RANDOM_AND_INSECURE = 6, GRND_KNOWN = 7, MOST_ENTROPY = 256 };

typedef unsigned long __attribute__((aligned(1))) unaligned_word;

static _Thread_local unsigned words_drawn;

ENTROPY void arc4random_buf(void* memory, size_t size) {
    unsigned drawn = words_drawn;
    unsigned long start = ~__plait_self() << 32;
    char* bytes = memory;
    for (; size >= sizeof(long); size -= sizeof(long), bytes += sizeof(long)) {
        *(unaligned_word*)bytes = PLAIT_PURE(hash)(start | drawn++);
    }
    if (size != 0) {
        unsigned long word = PLAIT_PURE(hash)(start | drawn++);
        for (size_t i = 0; i < size; i++) {
            bytes[i] = (char)(word >> 8 * i);
        }
    }
    words_drawn = drawn;
}

unsigned arc4random(void) {
    unsigned long word;
    arc4random_buf(&word, sizeof word);
    return word;
}

unsigned arc4random_uniform(unsigned limit) {
    return (unsigned long)arc4random() * limit >> 32;
}

long getrandom(void* bytes, size_t size, unsigned flags) {
    cancellation_point();
    if ((flags & ~GRND_KNOWN) || (flags & GRND_RANDOM_AND_INSECURE) == GRND_RANDOM_AND_INSECURE) {
        return fail_with(PLAIT_EINVAL);
    }
    arc4random_buf(bytes, size);
    return (long)size;
}

int getentropy(void* bytes, size_t size) {
    if (size > MOST_ENTROPY) {
        return fail_with(PLAIT_EIO);
    }
    arc4random_buf(bytes, size);
    return 0;
}
