#pragma once

/* Null until a handler is registered, so that other programs pay one load for the feature. */
extern void (*__plait_exit_handlers)(int status);

_Noreturn void exit(int status);
