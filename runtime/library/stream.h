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

/* The front end makes these constant. */
_Bool __plait_program_mentions_flockfile(void);
_Bool __plait_program_mentions_ftrylockfile(void);
_Bool __plait_program_mentions_putc_unlocked(void);
_Bool __plait_program_mentions_putchar_unlocked(void);

/* Only these functions can tell that the others lock their stream, so only their callers pay. */
#define STREAMS_HAVE_STATE                                                              \
    (__plait_program_mentions_flockfile() || __plait_program_mentions_ftrylockfile() || \
     __plait_program_mentions_putc_unlocked() || __plait_program_mentions_putchar_unlocked())

/* Each writes the stream's buffer, the second under the stream's lock. */
void __plait_use_stream_unlocked(int descriptor);
void __plait_use_stream(int descriptor);

static inline void use_stream(int descriptor) {
    if (STREAMS_HAVE_STATE) {
        __plait_use_stream(descriptor);
    }
}

static inline void begin_output(const struct stream* stream) {
    require_output(stream->descriptor);
    use_stream(stream->descriptor);
}
