// What the C++ models take from the C ones.
#pragma once

#include <cstddef>

extern "C" {

using _Bool = bool;
#include "../primitives.h"

/// Makes every caller unwind, until a landing pad passes `flight` to `__cxa_begin_catch`.
[[noreturn]] void __plait_unwind(void* flight);
}
