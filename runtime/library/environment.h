/* What glibc's own functions read of the environment. */
#pragma once

/* The front end makes these constant. */
_Bool __plait_program_mentions_setenv(void);
_Bool __plait_program_mentions_putenv(void);
_Bool __plait_program_mentions_clearenv(void);
_Bool __plait_program_mentions_environ(void);
_Bool __plait_program_mentions___environ(void);

#define ENVIRONMENT_CAN_CHANGE                                                    \
    (__plait_program_mentions_setenv() || __plait_program_mentions_putenv() ||    \
     __plait_program_mentions_clearenv() || __plait_program_mentions_environ() || \
     __plait_program_mentions___environ())

char* getenv(const char* name);

/* The value changes nothing, but looking for it races with a change of the environment. */
static inline void consult_variable(const char* name) {
    if (ENVIRONMENT_CAN_CHANGE) {
        getenv(name);
    }
}
