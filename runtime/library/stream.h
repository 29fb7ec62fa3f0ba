/* The three standard streams are the only ones, and have no state. */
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

/* A hidden cell with a bit for the thread that has locked the stream. It lies below the threads'.
 */
#define STREAM_HOLDER(descriptor) ((void*)(0x800L + (descriptor)))
#define OWN_BIT ((plait_word)1 << __plait_self() % 128)

/* Waits while another thread has locked the stream. That orders nothing, like all output. */
static inline void await_stream(int descriptor) {
    if (__plait_program_mentions_flockfile() || __plait_program_mentions_ftrylockfile()) {
        __plait_cell_add(STREAM_HOLDER(descriptor), PLAIT_WAIT_CLEAR, ~OWN_BIT, 0, PLAIT_UNFENCED);
    }
}

static inline void begin_output(const struct stream* stream) {
    require_output(stream->descriptor);
    await_stream(stream->descriptor);
}
