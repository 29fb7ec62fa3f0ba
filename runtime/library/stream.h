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
