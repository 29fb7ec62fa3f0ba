/* The three standard streams are the only ones. */
#pragma once

#include "model.h"

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

struct stream {
    int descriptor;
};

static inline void require_output(int descriptor) {
    if ((descriptor != STANDARD_OUTPUT) & (descriptor != STANDARD_ERROR)) {
        __plait_refusal("only standard output and error can be written: write to one of them");
    }
}

static inline void put_bytes(int descriptor, const void* bytes, size_t size) {
    require_output(descriptor);
    for (size_t i = 0; i < size; i++) {
        __plait_output(((const char*)bytes)[i]);
    }
}

/* The front end makes these constant. */
_Bool __plait_program_mentions_flockfile(void);
_Bool __plait_program_mentions_ftrylockfile(void);
_Bool __plait_program_mentions_putc_unlocked(void);
_Bool __plait_program_mentions_putchar_unlocked(void);

/* Only these functions can tell that the others lock their stream, so only their callers pay. */
#define STREAMS_HAVE_STATE                                                              \
    (__plait_program_mentions_flockfile() || __plait_program_mentions_ftrylockfile() || \
     __plait_program_mentions_putc_unlocked() || __plait_program_mentions_putchar_unlocked())

/* Each writes the stream's buffer; the second takes the stream's lock first. */
void __plait_use_stream_unlocked(int descriptor);
void __plait_enter_stream(int descriptor);
void __plait_leave_stream(int descriptor);

/* What a call reads between these two, it reads under the stream's lock. */
static inline void enter_stream(int descriptor) {
    if (STREAMS_HAVE_STATE) {
        __plait_enter_stream(descriptor);
    }
}

static inline void leave_stream(int descriptor) {
    if (STREAMS_HAVE_STATE) {
        __plait_leave_stream(descriptor);
    }
}

static inline void use_stream(int descriptor) {
    enter_stream(descriptor);
    leave_stream(descriptor);
}
