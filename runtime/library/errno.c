#include "model.h"

_Thread_local int __plait_errno;

int* __errno_location(void) {
    return &__plait_errno;
}
